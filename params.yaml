# docs/research/parameters.md explains every entry. Vary one with `dvc exp run -S train.lr=0.006`.
dataset: pku98  # pku98, resume, weibo, msra, cluener, custom, and more in docs/research/data.md
resources: bundled  # bundled, full, rich
model: clgp-small  # a preset of src/hanner/training/presets.yaml
seed: 1
device: auto
whole_train: false

# null keeps the preset's value.
train:
  embeddings: null
  width: null
  ready_rows: null
  pooling: null
  learned_characters: null
  learned_words: null
  latin_trigrams: null
  glyph_channels: null
  bigrams: null
  segmentation: null
  segment_scale: null
  fusion: null
  heads: null
  scaled_attention: null
  residual: null
  keep_word_sets: null
  fused_width: null
  bert: null
  bert_states: null
  local: null
  window: null
  local_attention: null
  local_relu: null
  encoder: null
  hidden: null
  layers: null
  global_attention: null
  nested: null
  dropout: null
  vector_dropout: null
  character_dropout: null
  word_dropout: null
  learned_dropout: null
  bert_frozen: null
  bert_frozen_layers: null
  optimiser: null
  lr: null
  head_lr_factor: null
  bert_lr: null
  weight_decay: null
  warmup: null
  clip: null
  averaging: null
  epochs: null
  name_lists: null
  batch_characters: null
  min_batches: null
  precision: null

# Only a distilled preset has a teacher. Change a setting of it with `-S +teacher.train.epochs=8`.
teacher:
  model: null
  seed: 1
  train: {}

unlabelled:
  file: pipeline/unset/unlabelled
  corpora: null
  copies: null

distributed:
  processes: 1
  nodes: 1
  rendezvous: null

# DVC tracks these files, so one that is not given points at a stand-in.
custom:
  train: pipeline/unset/train
  dev: pipeline/unset/dev
  test: pipeline/unset/test
  format: null
  encoding: null

ontonotes4: pipeline/unset/ontonotes4

lexicon:
  words: pipeline/unset/words
  word_vectors: pipeline/unset/word_vectors
  character_vectors: pipeline/unset/character_vectors
  width: 200
  max_rows: 20000

benchmark:
  characters: 8000
  repeats: 3
  seconds: 0.5
  peers: [general, lac, eager, jieba, spacy, bert]
