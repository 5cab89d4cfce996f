# docs/research/pretraining.md explains every entry.
seed: 1
device: auto

# The most characters to take from each source.
text:
  weibo: 100000
  uner-gsdsimp: 200000
  cmner: 500000
  msra: 800000
  weibo-text: 700000
  fewclue: 750000
  lawbench: 400000
  cmeee: 350000
  cpp-wiki: 400000
  drcd: 400000
  cmrc2018: 1400000
  crud-news: 2350000

bert:
  name: google-bert/bert-base-chinese
  layers: 8
  characters: 8000000

words: 260000
regressed: 192
repeats: {weibo: 3, uner-gsdsimp: 2}

teacher:
  hidden: 96
  vector_dropout: 0.1
  dropout: 0.1
  optimiser: muon
  lr: 0.003
  head_lr_factor: 2
  epochs: 2
  batch_characters: 2000

backbone:
  tag_weight: 0.3
  least_word_count: 6
  settings:
    dropout: 0.0
    vector_dropout: 0.0
    character_dropout: 0.1
    word_dropout: 0.05
    optimiser: muon
    lr: 0.004
    head_lr_factor: 1
    weight_decay: 0.03
    warmup: 0.02
    averaging: 0.0
    epochs: 4
    batch_characters: 3000

general:
  repeats: {uner-gsdsimp: 3, cmner: 3}
  model_labelled: [crud-news, cmrc2018, drcd, cpp-wiki, lawbench, fewclue]
  model_labelled_sentences: 90000
  varied: 20000
  rolls: 2500
  settings:
    dropout: 0.1
    word_dropout: 0.1
    character_dropout: 0.02
    optimiser: muon
    lr: 0.002
    weight_decay: 0.01
    averaging: 0.99
    epochs: 2
    batch_characters: 3000

tuning:
  # The characters of each corpus in an epoch. The next epoch goes on with its other sentences.
  characters:
    own: 340000
    msra: 600000
    uner-gsdsimp: 100000
    cmner: 150000
    weibo: 20000
    pku98: 40000
    chinese-nested: 60000
    cluener: 110000
    resume: 30000
    video-music-book: 40000
    address: 25000
    fewfc: 60000
    duie: 90000
  settings:
    bert_lr: 0.00005
    bert_frozen_layers: 3
    lr: 0.0003
    head_lr_factor: 5
    clip: 1.0
    averaging: 0.0
    epochs: 3
    batch_characters: 1200

# The most characters of each source for the tuned teacher to label.
unlabelled:
  weibo-text: 700000
  fewclue: 1300000
  lawbench: 800000
  cmeee: 400000
  cpp-wiki: 700000
  drcd: 900000
  cmrc2018: 2000000
  crud-news: 14500000
