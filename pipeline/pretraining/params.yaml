# docs/research/pretraining.md explains every entry.
seed: 1
device: auto

bert:
  name: google-bert/bert-base-chinese
  imitated_layer: 8

tuning:
  # The characters of each corpus in an epoch. The next epoch goes on with its other sentences.
  characters:
    own: 865000
    msra: 450000
    uner-gsdsimp: 70000
    cmner: 130000
    weibo: 20000
    pku98: 15000
    chinese-nested: 35000
    fewfc: 35000
    duie: 45000
  settings:
    bert_lr: 0.00005
    bert_frozen_layers: 3
    lr: 0.0003
    head_lr_factor: 5
    clip: 1.0
    averaging: 0.0
    epochs: 3
    batch_characters: 1200

# The most characters of each source for the teacher to label.
text:
  own: 1400000
  msra: 2200000
  uner-gsdsimp: 200000
  cmner: 500000
  weibo: 100000
  pku98: 400000
  chinese-nested: 200000
  fewfc: 600000
  duie: 400000
  cluener: 400000
  video-music-book: 250000
  address: 100000
  weibo-text: 700000
  fewclue: 1300000
  lawbench: 800000
  cmeee: 500000
  cpp-wiki: 700000
  drcd: 900000
  cmrc2018: 2000000
  crud-news: 9900000

regressed: 192
words: 340000
hidden_names: 0.4

backbone:
  characters: null
  state_weight: 1.0
  least_word_count: 6
  settings:
    width: 96
    latin_trigrams: 2039
    fused_width: 128
    hidden: 128
    layers: 2
    dropout: 0.0
    vector_dropout: 0.0
    character_dropout: 0.05
    word_dropout: 0.05
    learned_dropout: 0.1
    optimiser: muon
    lr: 0.004
    weight_decay: 0.03
    warmup: 0.02
    averaging: 0.0
    epochs: 6
    batch_characters: 5000

general:
  # The characters of each source in an epoch.
  characters:
    own: 1500000
    msra: 1900000
    uner-gsdsimp: 450000
    cmner: 850000
    weibo: 30000
    chinese-nested: 100000
    fewfc: 200000
    duie: 150000
    cluener: 250000
    video-music-book: 100000
    address: 50000
    weibo-text: 150000
    fewclue: 400000
    lawbench: 200000
    cmeee: 30000
    cpp-wiki: 150000
    drcd: 200000
    cmrc2018: 300000
    crud-news: 900000
    made-up: 1500000
  settings:
    dropout: 0.15
    word_dropout: 0.15
    character_dropout: 0.06
    optimiser: muon
    lr: 0.0015
    weight_decay: 0.01
    averaging: 0.0
    epochs: 4
    batch_characters: 5000
