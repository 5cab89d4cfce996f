# Makes the weights in src/hanner/shipped: `dvc repro pipeline/pretraining/dvc.yaml`. It takes a day.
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

  tune:
    wdir: ../..
    cmd: python -m pipeline.pretraining tune
    params:
      - pipeline/pretraining/params.yaml: [seed, device, bert.name, tuning]
    deps:
      - data/pretraining/corpora
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/train.jsonl
      - pipeline/paths.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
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
      - data/pretraining/tuned.safetensors: {cache: false}
    metrics:
      - metrics/pretraining/tune.json: {cache: false}

  quantise:
    wdir: ../..
    cmd: python -m pipeline.pretraining quantise
    params:
      - pipeline/pretraining/params.yaml: [bert]
    deps:
      - data/pretraining/tuned.safetensors
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
    outs:
      - data/pretraining/teacher: {cache: false}

  score:
    wdir: ../..
    cmd: python -m pipeline.pretraining score
    deps:
      - data/pretraining/corpora
      - data/pretraining/teacher
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pages.py
      - pipeline/paths.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/scoring.py
      - pipeline/pretraining/tuning/teacher.py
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

  text:
    wdir: ../..
    cmd: python -m pipeline.pretraining text
    params:
      - pipeline/pretraining/params.yaml: [seed, text]
    deps:
      - data/pretraining/corpora
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/labels/train.jsonl
      - pipeline/paths.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/mapping.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/text.jsonl: {cache: false}
    metrics:
      - metrics/pretraining/text.json: {cache: false}

  axes:
    wdir: ../..
    cmd: python -m pipeline.pretraining axes
    params:
      - pipeline/pretraining/params.yaml: [regressed]
    deps:
      - data/pretraining/text.jsonl
      - data/pretraining/teacher
      - pipeline/paths.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/axes.safetensors: {cache: false}

  label:
    wdir: ../..
    cmd: python -m pipeline.pretraining label
    deps:
      - data/pretraining/text.jsonl
      - data/pretraining/teacher
      - data/pretraining/axes.safetensors
      - pipeline/paths.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/labelled: {cache: false, persist: true}

  vocabulary:
    wdir: ../..
    cmd: python -m pipeline.pretraining vocabulary
    params:
      - pipeline/pretraining/params.yaml: [words]
    deps:
      - data/pretraining/text.jsonl
      - data/pretraining/teacher
      - data/pretraining/labelled
      - pipeline/paths.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/student/taught.py
      - pipeline/pretraining/student/vocabulary.py
      - pipeline/pretraining/student/word_lists.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/vocabulary.json: {cache: false}
    metrics:
      - metrics/pretraining/vocabulary.json: {cache: false}

  words:
    wdir: ../..
    cmd: python -m pipeline.pretraining words
    deps:
      - data/pretraining/vocabulary.json
      - data/pretraining/teacher
      - pipeline/paths.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/student/taught.py
      - pipeline/pretraining/student/vocabulary.py
      - pipeline/pretraining/student/word_lists.py
      - pipeline/pretraining/student/words.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
      - pipeline/pretraining/tuning/tokens.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs:
      - data/pretraining/words: {cache: false}
      - data/pretraining/word-states: {cache: false, persist: true}

  backbone:
    wdir: ../..
    cmd: python -m pipeline.pretraining backbone
    params:
      - pipeline/pretraining/params.yaml: [seed, device, regressed, hidden_names, backbone]
    deps:
      - data/pretraining/text.jsonl
      - data/pretraining/teacher
      - data/pretraining/labelled
      - data/pretraining/vocabulary.json
      - data/pretraining/words
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/paths.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/student/backbone.py
      - pipeline/pretraining/student/lessons.py
      - pipeline/pretraining/student/names_alone.py
      - pipeline/pretraining/student/taught.py
      - pipeline/pretraining/student/vocabulary.py
      - pipeline/pretraining/student/word_lists.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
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
      - src/hanner/training
    outs:
      - data/pretraining/backbone: {cache: false}
    metrics:
      - metrics/pretraining/backbone.json: {cache: false}

  general:
    wdir: ../..
    cmd: python -m pipeline.pretraining general
    params:
      - pipeline/pretraining/params.yaml: [seed, device, hidden_names, general]
    deps:
      - data/pretraining/corpora
      - data/pretraining/text.jsonl
      - data/pretraining/teacher
      - data/pretraining/labelled
      - data/pretraining/vocabulary.json
      - data/pretraining/backbone
      - pipeline/pretraining/labels/dev.jsonl
      - pipeline/pretraining/labels/test.jsonl
      - pipeline/pretraining/student/made_up/templates.yaml
      - pipeline/paths.py
      - pipeline/pretraining/conventions.py
      - pipeline/pretraining/held_out.py
      - pipeline/pretraining/labels/documents.py
      - pipeline/pretraining/params.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/sentences.py
      - pipeline/pretraining/shards.py
      - pipeline/pretraining/sources.py
      - pipeline/pretraining/student/general.py
      - pipeline/pretraining/student/lessons.py
      - pipeline/pretraining/student/made_up/copies.py
      - pipeline/pretraining/student/made_up/names.py
      - pipeline/pretraining/student/made_up/templates.py
      - pipeline/pretraining/student/made_up/variations.py
      - pipeline/pretraining/student/names_alone.py
      - pipeline/pretraining/student/taught.py
      - pipeline/pretraining/student/vocabulary.py
      - pipeline/pretraining/student/word_lists.py
      - pipeline/pretraining/text.py
      - pipeline/pretraining/tuning/corpora.py
      - pipeline/pretraining/tuning/gold.py
      - pipeline/pretraining/tuning/labelling.py
      - pipeline/pretraining/tuning/mapping.py
      - pipeline/pretraining/tuning/network.py
      - pipeline/pretraining/tuning/teacher.py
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
      - src/hanner/training
    outs:
      - data/pretraining/general: {cache: false}
    metrics:
      - metrics/pretraining/general.json: {cache: false}

  ship:
    wdir: ../..
    cmd: python -m pipeline.pretraining ship
    deps:
      - data/pretraining/backbone
      - data/pretraining/general
      - pipeline/paths.py
      - pipeline/pretraining/paths.py
      - pipeline/pretraining/student/ship.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/rules
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    # The two model.json hold these files' checksums. They are left out, so that a run which starts
    # from the backbone can depend on one of them without pretraining first.
    outs:
      - src/hanner/shipped/backbone/characters.safetensors: {cache: false}
      - src/hanner/shipped/backbone/words.safetensors: {cache: false}
      - src/hanner/shipped/backbone/training: {cache: false}
      - src/hanner/shipped/general/crf.safetensors: {cache: false}
      - src/hanner/shipped/general/network.safetensors: {cache: false}
      - src/hanner/shipped/general/training: {cache: false}
