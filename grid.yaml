# The runs behind docs/research/runs.md, in the order that `python -m pipeline grid` takes them.
resources: rich
runs:
  - systems: [clgp, softlexicon, can, cnn-bigru-crf, bigru-crf]
    datasets: [resume, weibo]
    seeds: [1, 2, 3]
  - {systems: [clgp, softlexicon, can, cnn-bigru-crf, bigru-crf, clgp-bert], datasets: [msra]}
  - {systems: [can, softlexicon, clgp], datasets: [msra], overrides: [train.epochs=20]}
  - {systems: [clgp-bert, can], datasets: [msra], overrides: [whole_train=true]}
  - {systems: [clgp], datasets: [cluener], seeds: [1, 2, 3]}
  - {systems: [clgp-bert, bert], datasets: [resume, weibo], seeds: [1, 2, 3], resources: full}
  - {systems: [clgp-bert], datasets: [resume], seeds: [1, 2], overrides: [train.epochs=6], resources: full}
  - {systems: [clgp-bert, bert], datasets: [resume], seeds: [1, 2, 3], overrides: [train.epochs=12], resources: full}

  # The papers' ablations.
  - systems: [clgp]
    datasets: [resume, weibo]
    seeds: [1, 2, 3]
    overrides:
      - train.embeddings=CGP
      - train.embeddings=CLP
      - train.embeddings=CLG
      - train.embeddings=LGP
      - train.fusion=concat
      - train.fusion=self
      - train.fusion=CL+GP
      - train.fusion=CP+GL
  - {systems: [can], datasets: [resume, weibo], seeds: [1, 2, 3], overrides: [train.global_attention=0]}
  - {systems: [clgp-bert], datasets: [resume, weibo], overrides: [train.fusion=concat], resources: full}

  # Where we depart from the papers, these try their way.
  - systems: [clgp]
    datasets: [resume, weibo]
    seeds: [1, 2]
    overrides:
      - train.learned_characters=false train.learned_words=false
      - train.glyph_channels=128
      - train.bigrams=50000
  - systems: [can]
    datasets: [resume, weibo]
    seeds: [1, 2]
    overrides:
      - train.local_attention=32 train.global_attention=32
      - train.local_attention=32 train.global_attention=32 train.local_relu=true
      - train.local_attention=32 train.global_attention=32 train.learned_characters=false
  - {systems: [clgp-paper], datasets: [resume], resources: full}

  - {systems: [clgp-small], datasets: [resume, weibo], seeds: [1, 2, 3], resources: full}
  - {systems: [clgp-small], datasets: [msra, cluener], resources: full}
  - {systems: [clgp-distilled], datasets: [weibo], seeds: [1, 2, 3], resources: full}
  - {systems: [clgp-distilled], datasets: [resume], seeds: [1, 2, 3], overrides: [teacher.model=bert], resources: full}
  - {systems: [pretrained], datasets: [weibo, resume, cluener], seeds: [1, 2, 3], resources: bundled}
  - {systems: [pretrained], datasets: [msra], resources: bundled}
  - {systems: [pretrained], datasets: [cmeee], overrides: [train.nested=true, ""], resources: bundled}
  - {systems: [pretrained-distilled], datasets: [weibo], seeds: [1, 2], resources: bundled}
