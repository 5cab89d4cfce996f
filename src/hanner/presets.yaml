# A run's settings are `defaults`, then `datasets`, then the preset, then the preset's `datasets`,
# then the user's overrides. docs/parameters.md explains each one.
defaults:
  embeddings: CLGP
  width: 64
  pooling: mean
  learned_words: true
  glyph_channels: 16
  segmentation: false
  fusion: CG+LP
  heads: 1
  scaled_attention: true
  residual: true
  keep_word_sets: true
  fused_width: 80
  bert: ""
  bert_frozen: false
  bert_frozen_layers: 0
  local: none
  window: 5
  encoder: lstm
  hidden: 96
  layers: 1
  global_attention: 0
  dropout: 0.3
  vector_dropout: 0.4
  character_dropout: 0.0
  word_dropout: 0.0
  optimiser: adamw
  lr: 0.002
  bert_lr: 0.00003
  weight_decay: 0.01
  warmup: 0.05
  clip: 5.0
  averaging: 0.99
  epochs: 10
  batch_characters: 560
  min_batches: 32
  precision: auto

datasets:
  pku98: {epochs: 3, batch_characters: 1500, lr: 0.004, dropout: 0.2, vector_dropout: 0.2}
  msra: {epochs: 5, batch_characters: 1500, lr: 0.004, dropout: 0.2, vector_dropout: 0.2}
  ontonotes4: {epochs: 8, batch_characters: 1024}
  cluener: {epochs: 8, batch_characters: 1024}

# What a teacher labels: public corpora, and altered copies of the training text.
unlabelled:
  with_file: {corpora: [], copies: 1}
  without_file: {corpora: [], copies: 5}
  resume: {corpora: [], copies: 3}
  weibo: {corpora: [weibo-text], copies: 1}

models:
  clgp:
    datasets:
      resume: {character_dropout: 0.05, word_dropout: 0.1}

  clgp-distilled:
    epochs: 6
    batch_characters: 1500
    lr: 0.004
    dropout: 0.2
    vector_dropout: 0.2
    datasets:
      resume: {epochs: 14, character_dropout: 0.05, word_dropout: 0.1}

  clgp-paper:
    width: 48  # SoftLexicon's 50, less what eight heads cannot divide
    pooling: sum
    glyph_channels: 1024
    heads: 8
    scaled_attention: false
    fused_width: 192
    hidden: 300
    dropout: 0.5
    vector_dropout: 0.0
    lr: 0.0015
    batch_characters: 1024
    datasets:
      resume: {hidden: 200}
      weibo: {hidden: 200, lr: 0.005}

  softlexicon:
    embeddings: CL
    width: 50
    pooling: frequency
    fusion: concat
    fused_width: 0
    hidden: 300
    dropout: 0.5
    datasets:
      resume: {hidden: 200}
      weibo: {hidden: 200}

  bigru-crf: &bigru
    embeddings: C
    width: 300
    segmentation: true
    fusion: concat
    fused_width: 0
    encoder: gru
    hidden: 150
    epochs: 8
    batch_characters: 1024
    datasets:
      weibo: {epochs: 16}
      msra: {epochs: 3, lr: 0.001}

  cnn-bigru-crf:
    <<: *bigru
    local: cnn

  can:
    <<: *bigru
    local: attention
    global_attention: 300

  clgp-bert: &with-bert
    bert: google-bert/bert-base-chinese
    warmup: 0.1
    averaging: 0.0
    epochs: 5
    batch_characters: 512
    datasets:
      resume: {epochs: 3, bert_frozen_layers: 3, bert_lr: 0.00005}
      weibo: {bert_frozen_layers: 3, bert_lr: 0.00005}
      pku98: {epochs: 2}
      msra: {epochs: 3}

  bert:
    <<: *with-bert
    embeddings: ""
    encoder: none
    dropout: 0.1
