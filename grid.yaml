# The runs behind docs/research/runs.md, in the order that `python -m pipeline grid` takes them.
resources: full
runs:
  - {systems: [clgp], datasets: [resume, weibo], seeds: [1, 2, 3], resources: rich}
  - systems: [clgp]
    datasets: [weibo, resume]
    seeds: [1, 2, 3]
    resources: rich
    overrides: [train.embeddings=CGP, train.embeddings=CLP, train.embeddings=CLG, train.embeddings=LGP]
  - {systems: [clgp, can, clgp-bert], datasets: [msra], resources: rich}
  # Where we depart from the papers, these try their way.
  - systems: [clgp]
    datasets: [weibo, resume]
    seeds: [1, 2]
    resources: rich
    overrides:
      - train.learned_characters=false train.learned_words=false
      - train.glyph_channels=128
      - train.bigrams=50000
  - systems: [can]
    datasets: [weibo, resume]
    seeds: [1, 2]
    resources: rich
    overrides:
      - train.local_relu=true
      - train.learned_characters=false
      - train.local_attention=300 train.global_attention=300
      - train.global_attention=0
  - systems: [clgp]
    datasets: [weibo, resume]
    seeds: [1, 2, 3]
    resources: rich
    overrides: [train.fusion=concat, train.fusion=self, train.fusion=CL+GP, train.fusion=CP+GL]
  - {systems: [clgp-small], datasets: [resume, weibo], seeds: [1, 2, 3]}
  - {systems: [clgp-small], datasets: [msra, cluener]}
  - {systems: [can], datasets: [resume, weibo], seeds: [1, 2, 3], resources: rich}
  - {systems: [bigru-crf, cnn-bigru-crf], datasets: [resume, weibo], resources: rich}
  - {systems: [softlexicon], datasets: [resume, weibo]}
  - systems: [clgp-small]
    datasets: [resume, weibo]
    overrides:
      - train.fusion=concat
      - train.fusion=self
      - train.fusion=CL+GP
      - train.fusion=CP+GL
      - train.pooling=frequency
      - train.embeddings=LGP
      - train.embeddings=CGP
      - train.embeddings=CLP
      - train.embeddings=CLG
      - train.embeddings=GP
      - train.embeddings=LP
      - train.embeddings=LG
      - train.embeddings=CG
      - train.embeddings=CL
      - train.embeddings=CP
      - train.encoder=cnn train.layers=3
      - train.encoder=transformer train.layers=2 train.heads=4
  - {systems: [clgp-bert, bert], datasets: [resume, weibo]}
  - {systems: [clgp-bert], datasets: [resume, weibo], overrides: [train.fusion=concat]}
  - {systems: [clgp-paper], datasets: [resume]}
  - {systems: [clgp-distilled], datasets: [weibo], seeds: [1, 2, 3]}
  - {systems: [clgp-distilled], datasets: [resume], seeds: [1, 2, 3], overrides: [teacher.model=bert]}
  - {systems: [pretrained], datasets: [weibo, resume, cluener], seeds: [1, 2, 3], resources: bundled}
  - {systems: [pretrained], datasets: [msra], resources: bundled}
  - {systems: [pretrained], datasets: [cmeee], overrides: [train.nested=true, ""], resources: bundled}
  - {systems: [pretrained-distilled], datasets: [weibo], seeds: [1, 2], resources: bundled}
