# An uncached output must be a metric or a plot, or DVC leaves its stage out of the run cache.
stages:
  download:
    cmd: python -m pipeline download
    params: [dataset, resources]
    deps:
      - pipeline/download.py
      - pipeline/params.py
      - pipeline/paths.py
      - src/hanner/corpus
      - src/hanner/files
    outs: [data/raw/corpus, data/raw/fonts, data/raw/words]

  convert:
    cmd: python -m pipeline convert
    params: [dataset, custom, ontonotes4]
    deps:
      - data/raw/corpus
      - ${custom.train}
      - ${custom.dev}
      - ${custom.test}
      - ${ontonotes4}
      - pipeline/convert.py
      - pipeline/params.py
      - pipeline/paths.py
      - pipeline/privacy.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/files
      - src/hanner/scheme.py
    # File by file: an experiment fails on a dependency inside a folder that the cache never had.
    outs:
      - data/corpus/train.jsonl
      - data/corpus/train.bioes
      - data/corpus/dev.jsonl
      - data/corpus/dev.bioes
      - data/corpus/test.jsonl
      - data/corpus/test.bioes
    metrics:
      - metrics/corpus.json: {cache: false}

  lexicon:
    cmd: python -m pipeline lexicon
    params: [resources, lexicon]
    deps:
      - data/raw/words
      - ${lexicon.words}
      - ${lexicon.word_vectors}
      - ${lexicon.character_vectors}
      - pipeline/lexicon.py
      - pipeline/params.py
      - pipeline/paths.py
      - src/hanner/corpus
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/training/digests.py
      - src/hanner/training/frozen_bert.py
    outs: [data/lexicon]
    metrics:
      - metrics/lexicon.json: {cache: false}

  glyphs:
    cmd: python -m pipeline glyphs
    params: [resources]
    deps:
      - data/raw/fonts
      - pipeline/glyphs.py
      - pipeline/params.py
      - pipeline/paths.py
      - src/hanner/corpus
      - src/hanner/features
      - src/hanner/files
    outs: [data/glyphs]
    plots:
      - metrics/glyphs.png: {cache: false}
    metrics:
      - metrics/glyphs.json: {cache: false}

  pinyin:
    cmd: python -m pipeline pinyin
    deps:
      - data/corpus/train.jsonl
      - pipeline/paths.py
      - pipeline/pinyin.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/runtime
      - src/hanner/scheme.py
    outs: [data/pinyin]
    metrics:
      - metrics/pinyin.json: {cache: false}

  teacher:
    cmd: python -m pipeline teacher
    params:
      - dataset
      - model
      - device
      - teacher
      - src/hanner/training/presets.yaml: [datasets, models]
    deps:
      - data/corpus/train.jsonl
      - data/corpus/dev.jsonl
      - data/lexicon
      - data/glyphs
      - data/pinyin
      - pipeline/distil.py
      - pipeline/params.py
      - pipeline/paths.py
      - pipeline/privacy.py
      - pipeline/train.py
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
      - src/hanner/shipped/backbone/model.json
    outs: [data/teacher]

  label:
    cmd: python -m pipeline label
    params:
      - dataset
      - device
      - teacher.seed
      - unlabelled
      - custom.encoding
      - src/hanner/training/presets.yaml: [unlabelled]
    deps:
      - data/corpus/train.jsonl
      - data/corpus/dev.jsonl
      - data/corpus/test.jsonl
      - data/teacher
      - ${unlabelled.file}
      - pipeline/distil.py
      - pipeline/params.py
      - pipeline/paths.py
      - pipeline/privacy.py
      - pipeline/train.py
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
    outs: [data/model-labelled]

  train:
    cmd: python -m pipeline train
    params:
      - dataset
      - model
      - seed
      - device
      - whole_train
      - train
      - distributed
      - src/hanner/training/presets.yaml: [datasets, "models.${model}"]
    deps:
      - data/corpus/train.jsonl
      - data/corpus/dev.jsonl
      - data/lexicon
      - data/glyphs
      - data/pinyin
      - data/model-labelled
      - pipeline/params.py
      - pipeline/paths.py
      - pipeline/train.py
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
      - src/hanner/shipped/backbone/model.json
    outs: [data/trained]
    plots:
      - metrics/curves.csv: {cache: false, x: epoch, y: dev_f1}
    metrics:
      - metrics/train.json: {cache: false}

  export:
    cmd: python -m pipeline export
    deps:
      - data/trained
      - pipeline/export.py
      - pipeline/paths.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/training
    outs: [data/model]

  evaluate:
    cmd: python -m pipeline evaluate
    params: [dataset, whole_train]
    deps:
      - data/corpus
      - data/model
      - pipeline/evaluate.py
      - pipeline/params.py
      - pipeline/paths.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/evaluation
      - src/hanner/features
      - src/hanner/files
      - src/hanner/rules
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/tagging
    plots:
      - metrics/confusion.csv: {cache: false, template: confusion, x: predicted, y: gold}
    metrics:
      - metrics/eval.json: {cache: false}

  benchmark:
    cmd: python -m pipeline benchmark
    params: [benchmark]
    deps:
      - data/corpus/test.jsonl
      - data/model
      - pipeline/benchmark.py
      - pipeline/benchmarks/peers.py
      - pipeline/benchmarks/timing.py
      - pipeline/params.py
      - pipeline/paths.py
      - src/hanner/corpus
      - src/hanner/document.py
      - src/hanner/features
      - src/hanner/files
      - src/hanner/model
      - src/hanner/rules
      - src/hanner/runtime
      - src/hanner/scheme.py
      - src/hanner/tagging
      - src/hanner/training
    plots:
      - metrics/speed.png: {cache: false}
    metrics:
      - metrics/speed.json: {cache: false}

plots:
  - loss: {x: epoch, y: {metrics/curves.csv: loss}}
