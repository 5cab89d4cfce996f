"""Made-up labelled sentences, of the kinds that news and Wikipedia seldom have."""
