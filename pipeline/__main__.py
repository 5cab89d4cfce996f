from hanner.cli.running import new_app, run
from pipeline.benchmark import benchmark
from pipeline.benchmarks.commands import footprint, load_test, rounding, speed, train_speed
from pipeline.convert import convert
from pipeline.distil import label, teacher
from pipeline.download import download
from pipeline.evaluate import evaluate
from pipeline.export import export
from pipeline.glyphs import glyphs
from pipeline.grid import grid, table
from pipeline.lexicon import lexicon
from pipeline.pinyin import pinyin
from pipeline.redaction import redaction
from pipeline.reference import reference
from pipeline.tradeoff import tradeoff
from pipeline.train import train

app = new_app("Run one stage of the pipeline from the repository's root, with params.yaml.")
PREPARING = (download, convert, lexicon, glyphs, pinyin)
STAGES = (*PREPARING, teacher, label, train, export, evaluate, benchmark)
for command in (
    *STAGES,
    grid,
    table,
    redaction,
    reference,
    tradeoff,
    footprint,
    load_test,
    rounding,
    speed,
    train_speed,
):
    app.command()(command)

if __name__ == "__main__":
    run(app, "python -m pipeline")
