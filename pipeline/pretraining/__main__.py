from hanner.cli.running import new_app, run
from pipeline.pretraining.agreement import agreement
from pipeline.pretraining.compare import compare
from pipeline.pretraining.corpora import corpora
from pipeline.pretraining.few_labels import few_labels
from pipeline.pretraining.rules import rules
from pipeline.pretraining.straddling import straddling
from pipeline.pretraining.student.backbone import backbone
from pipeline.pretraining.student.general import general
from pipeline.pretraining.student.ship import ship
from pipeline.pretraining.student.vocabulary import vocabulary
from pipeline.pretraining.student.words import words
from pipeline.pretraining.students import students
from pipeline.pretraining.suggestions import suggestions
from pipeline.pretraining.text import text
from pipeline.pretraining.tuning.labelling import axes, label
from pipeline.pretraining.tuning.scoring import score
from pipeline.pretraining.tuning.teacher import quantise
from pipeline.pretraining.tuning.training import tune

app = new_app("Run one stage of pretraining from the repository's root.")
STAGES = (corpora, tune, quantise, score, text, axes, label, vocabulary, words, backbone, general)
MEASUREMENTS = (compare, rules, few_labels, students, suggestions, agreement, straddling)
for command in (*STAGES, ship, *MEASUREMENTS):
    app.command()(command)

if __name__ == "__main__":
    run(app, "python -m pipeline.pretraining")
