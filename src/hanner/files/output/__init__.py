"""Write tagged texts for programs, spreadsheets and people."""
