# A run's settings are the defaults in settings.py, then `datasets`, then the preset's `settings`,
# then the preset's `datasets`, then the user's overrides.
datasets:
  pku98: {epochs: 3, batch_characters: 1500, lr: 0.004, dropout: 0.2, vector_dropout: 0.2}
  msra: {epochs: 5, batch_characters: 1500, lr: 0.004, dropout: 0.2, vector_dropout: 0.2}
  ontonotes4: {epochs: 8, batch_characters: 1024}
  cluener: {epochs: 8, batch_characters: 1024}
  cmeee: {epochs: 8, batch_characters: 1024}

# What a teacher labels: public corpora, and altered copies of the training text.
unlabelled:
  with_file: {corpora: [], copies: 1}
  without_file: {corpora: [], copies: 5}
  resume: {corpora: [], copies: 3}
  weibo: {corpora: [weibo-text], copies: 1}

models:
  pretrained:
    about: The [shipped backbone](research/pretraining.md), fine-tuned with a new head
    pretrained: true
    settings: &pretrained
      embeddings: CL
      width: 96
      ready_rows: true
      latin_trigrams: 2039
      fusion: concat
      fused_width: 128
      hidden: 128
      layers: 2
      dropout: 0.3
      word_dropout: 0.15
      character_dropout: 0.1
      optimiser: muon
      lr: 0.002
      head_lr_factor: 7
      epochs: 20
      batch_characters: 1024
      min_batches: 22
    datasets:
      msra: &large {epochs: 5, batch_characters: 2000, dropout: 0.15, character_dropout: 0.03}
      pku98: {<<: *large, epochs: 2}
      cluener: {epochs: 3, batch_characters: 1500}
      cmeee: {epochs: 4, batch_characters: 1500, dropout: 0.2}
      resume: {epochs: 5}
      weibo: {epochs: 5}

  pretrained-distilled:
    about: The shipped backbone, [taught](distillation.md) by another model
    pretrained: true
    teacher: frozen-bert
    settings:
      <<: *pretrained
      lr: 0.003
      epochs: 4
      batch_characters: 2000
      dropout: 0.2
      character_dropout: 0.03

  frozen-bert:
    about: The shipped backbone, which here also reads the states of a frozen int8 BERT
    pretrained: true
    settings:
      <<: *pretrained
      lr: 0.003
      epochs: 10
      bert: google-bert/bert-base-chinese
      bert_states: 8

  clgp:
    about: CLGP, sized for accuracy. It does best with `resources=rich`.
    settings:
      width: 96
      pooling: frequency
      fused_width: 160
      hidden: 128
      <<: &clgp-training
        character_dropout: 0.1
        word_dropout: 0.1
        learned_dropout: 0.3
        optimiser: muon
        lr: 0.003
        head_lr_factor: 4
        batch_characters: 1024
        min_batches: 22
    datasets:
      resume: {hidden: 192, dropout: 0.4, learned_dropout: 0.1, batch_characters: 1500}
      weibo: {epochs: 6}
      pku98: {batch_characters: 2500, character_dropout: 0.03}
      msra:
        pooling: mean
        layers: 2
        # The systems that are compared on MSRA share this budget.
        <<: &msra-budget
          epochs: 10
          batch_characters: 2500
          optimiser: muon
          weight_decay: 0.2  # without it, longer training does worse on dev
          dropout: 0.25
          character_dropout: 0.05
      cluener: {epochs: 12, batch_characters: 1500, weight_decay: 0.2}

  clgp-small:
    about: CLGP, sized for speed on a CPU
    datasets:
      resume: {character_dropout: 0.05, word_dropout: 0.1}

  clgp-distilled:
    about: The network of `clgp-small`, [taught](distillation.md) by another model
    teacher: clgp-bert
    settings: {epochs: 6, batch_characters: 1500, lr: 0.004, dropout: 0.2, vector_dropout: 0.2}
    datasets:
      resume: {epochs: 14, character_dropout: 0.05, word_dropout: 0.1}

  clgp-paper:
    about: >-
      CLGP as printed: Eq. 6 pooling and the 1,024-channel glyph CNN, with SoftLexicon's sizes and
      rates and MECT's attention
    settings:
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
    about: SoftLexicon, a baseline with characters and frequency-weighted word sets
    settings:
      <<: *clgp-training
      embeddings: CL
      width: 50
      pooling: frequency
      fusion: concat
      fused_width: 0
      hidden: 300
      dropout: 0.5
    datasets:
      resume: {hidden: 200, learned_dropout: 0.1, batch_characters: 1500}
      weibo: {hidden: 200, epochs: 6}
      msra: *msra-budget

  bigru-crf:
    about: CAN-NER's plain baseline
    settings: &bigru
      embeddings: C
      width: 300
      segmentation: true
      segment_scale: 6
      fusion: concat
      fused_width: 0
      encoder: gru
      hidden: 150
      dropout: 0.4
      character_dropout: 0.1
      lr: 0.003
      head_lr_factor: 3
      epochs: 8
      batch_characters: 1024
      min_batches: 22
    datasets: &bigru-datasets
      resume: {epochs: 14, lr: 0.002, dropout: 0.3, character_dropout: 0.05}
      weibo: {epochs: 14}
      pku98: {dropout: 0.2, character_dropout: 0.03, batch_characters: 2500}
      msra: *msra-budget

  cnn-bigru-crf:
    about: CAN-NER's baseline with a convolution
    settings: {<<: *bigru, local: cnn}
    datasets: *bigru-datasets

  can:
    about: >-
      CAN-NER: segmentation, convolutional attention, BiGRU and global attention, with no lexicon
    settings: {<<: *bigru, local: attention, global_attention: 300}
    datasets: *bigru-datasets

  clgp-bert:
    about: The network of `clgp-small`, with a fine-tuned BERT's output joined to the fused vector
    settings: &with-bert
      bert: google-bert/bert-base-chinese
      warmup: 0.1
      averaging: 0.0
      epochs: 5
      batch_characters: 512
    datasets: &bert-datasets
      resume: {epochs: 3, bert_frozen_layers: 3, bert_lr: 0.00005}
      weibo: {bert_frozen_layers: 3, bert_lr: 0.00005}
      pku98: {epochs: 2}
      msra: {epochs: 4, bert_frozen_layers: 3, bert_lr: 0.00005, batch_characters: 1500, lr: 0.002}

  bert:
    about: A fine-tuned BERT and a CRF
    settings: {<<: *with-bert, embeddings: "", encoder: none, dropout: 0.1}
    datasets: *bert-datasets
