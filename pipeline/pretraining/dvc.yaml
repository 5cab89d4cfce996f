# Makes the weights in src/hanner/shipped: `dvc repro pipeline/pretraining/dvc.yaml`. It takes hours.
# The outputs come to gigabytes, so DVC keeps no second copy. Shards persist, so that a stage resumes.
stages:
  corpora:
    wdir: ../..
    cmd: python -m pipeline.pretraining corpora
    deps:
      - pipeline/paths.py
      - pipeline/pretraining/corpora.py
      - pipeline/pretraining/paths.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/files
      - src/hanner/scheme.py
    outs:
      - data/pretraining/corpora: {cache: false}

  text:
    wdir: ../..
    cmd: python -m pipeline.pretraining text
    params:
      - pipeline/pretraining/params.yaml: [seed, text]
    deps:
      - data/pretraining/corpora
      - pipeline/paths.py
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/text.jsonl: {cache: false}
    metrics:
      - metrics/pretraining/text.json: {cache: false}

  bert:
    wdir: ../..
    cmd: python -m pipeline.pretraining bert
    params:
      - pipeline/pretraining/params.yaml: [bert.name, bert.layers]
    deps:
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/states.py
      - pipeline/pretraining/text.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/bert.onnx: {cache: false}

  states:
    wdir: ../..
    cmd: python -m pipeline.pretraining states
    params:
      - pipeline/pretraining/params.yaml: [bert.characters]
    deps:
      - data/pretraining/text.jsonl
      - data/pretraining/bert.onnx
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/states.py
      - pipeline/pretraining/text.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/states: {cache: false, persist: true}

  vocabulary:
    wdir: ../..
    cmd: python -m pipeline.pretraining vocabulary
    params:
      - pipeline/pretraining/params.yaml: [words]
    deps:
      - data/pretraining/text.jsonl
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/vocabulary.py
      - pipeline/pretraining/word_lists.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/vocabulary.json: {cache: false}
    metrics:
      - metrics/pretraining/vocabulary.json: {cache: false}

  words:
    wdir: ../..
    cmd: python -m pipeline.pretraining words
    deps:
      - data/pretraining/vocabulary.json
      - data/pretraining/bert.onnx
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/vocabulary.py
      - pipeline/pretraining/word_lists.py
      - pipeline/pretraining/words.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/words: {cache: false}
      - data/pretraining/word-states: {cache: false, persist: true}

  teacher:
    wdir: ../..
    cmd: python -m pipeline.pretraining teacher
    params:
      - pipeline/pretraining/params.yaml: [seed, device, repeats, regressed, teacher]
    deps:
      - data/pretraining/corpora
      - data/pretraining/text.jsonl
      - data/pretraining/states
      - pipeline/paths.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/heads.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/lessons.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/states.py
      - pipeline/pretraining/teacher.py
      - pipeline/pretraining/text.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/teacher.safetensors: {cache: false}
      - data/pretraining/axes.safetensors: {cache: false}

  targets:
    wdir: ../..
    cmd: python -m pipeline.pretraining targets
    deps:
      - data/pretraining/states
      - data/pretraining/teacher.safetensors
      - data/pretraining/axes.safetensors
      - pipeline/paths.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/heads.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/lessons.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/states.py
      - pipeline/pretraining/teacher.py
      - pipeline/pretraining/text.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/targets: {cache: false, persist: true}

  backbone:
    wdir: ../..
    cmd: python -m pipeline.pretraining backbone
    params:
      - pipeline/pretraining/params.yaml: [seed, device, backbone]
      - src/hanner/training/presets.yaml: [models.pretrained.settings]
    deps:
      - data/pretraining/corpora
      - data/pretraining/text.jsonl
      - data/pretraining/words
      - data/pretraining/targets
      - pipeline/paths.py
      - pipeline/pretraining/backbone.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/heads.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/lessons.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/states.py
      - pipeline/pretraining/teacher.py
      - pipeline/pretraining/text.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/backbone: {cache: false}
      - data/pretraining/general-head.safetensors: {cache: false}
    metrics:
      - metrics/pretraining/backbone.json: {cache: false}

  general:
    wdir: ../..
    cmd: python -m pipeline.pretraining general
    params:
      - pipeline/pretraining/params.yaml: [seed, device, general]
    deps:
      - data/pretraining/corpora
      - data/pretraining/text.jsonl
      - data/pretraining/targets
      - data/pretraining/backbone
      - data/pretraining/general-head.safetensors
      - pipeline/paths.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/general.py
      - pipeline/pretraining/heads.py
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/lessons.py
      - pipeline/pretraining/names.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/states.py
      - pipeline/pretraining/teacher.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/word_lists.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/evaluation
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/rules
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/tagging
      - src/hanner/training
    outs:
      - data/pretraining/general: {cache: false}
    metrics:
      - metrics/pretraining/general.json: {cache: false}

  # It declares no output, or every run that starts from the backbone would pretrain it first.
  ship:
    wdir: ../..
    cmd: python -m pipeline.pretraining ship
    deps:
      - data/pretraining/corpora
      - data/pretraining/backbone
      - data/pretraining/general
      - pipeline/paths.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/ship.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training

  tune:
    wdir: ../..
    cmd: python -m pipeline.pretraining tune
    params:
      - pipeline/pretraining/params.yaml: [seed, device, bert.name, tuning]
    deps:
      - data/pretraining/corpora
      - pipeline/paths.py
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/train.jsonl
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/tokens.py
      - pipeline/pretraining/tuning/training.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/evaluation
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/rules
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/tagging
      - src/hanner/training
    outs:
      - data/pretraining/tuned: {cache: false}
    metrics:
      - metrics/pretraining/tune.json: {cache: false}

  score:
    wdir: ../..
    cmd: python -m pipeline.pretraining score
    deps:
      - data/pretraining/corpora
      - data/pretraining/tuned
      - pipeline/pages.py
      - pipeline/paths.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/scoring.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/evaluation
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/rules
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/tagging
    metrics:
      - metrics/pretraining/scores/teacher.json: {cache: false}

  unlabelled:
    wdir: ../..
    cmd: python -m pipeline.pretraining unlabelled
    params:
      - pipeline/pretraining/params.yaml: [seed, unlabelled]
    deps:
      - data/pretraining/corpora
      - pipeline/paths.py
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/unlabelled.jsonl: {cache: false}
    metrics:
      - metrics/pretraining/unlabelled.json: {cache: false}

  label:
    wdir: ../..
    cmd: python -m pipeline.pretraining label
    deps:
      - data/pretraining/tuned
      - data/pretraining/unlabelled.jsonl
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training/distillation/selection.py
    outs:
      - data/pretraining/labelled: {cache: false, persist: true}
