# Changes to `backbone` in params.yaml. docs/pretraining.md says how a trial is run and scored.
lstm: {}
adamw: {settings: {optimiser: adamw, lr: 0.006}}
dilated: {settings: {encoder: dilated, layers: 5}}
convolution-lstm: {settings: {local: residual, window: 3, hidden: 104}}
wide: {settings: {width: 128, fused_width: 192, hidden: 160}}
no-states: {regression: false}
no-tags: {tag_weight: 0}
no-bert-vectors: {bert_vectors: false}
