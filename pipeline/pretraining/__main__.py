from hanner.cli.running import new_app, run
from pipeline.pretraining.agreement import agreement
from pipeline.pretraining.backbone import backbone
from pipeline.pretraining.compare import compare
from pipeline.pretraining.corpora import corpora
from pipeline.pretraining.few_labels import few_labels
from pipeline.pretraining.general import general
from pipeline.pretraining.rules import rules
from pipeline.pretraining.ship import ship
from pipeline.pretraining.states import bert, states
from pipeline.pretraining.straddling import straddling
from pipeline.pretraining.students import students
from pipeline.pretraining.suggestions import suggestions
from pipeline.pretraining.teacher import targets, teacher
from pipeline.pretraining.text import text
from pipeline.pretraining.tuning.labelling import label, unlabelled
from pipeline.pretraining.tuning.scoring import score
from pipeline.pretraining.tuning.training import tune
from pipeline.pretraining.vocabulary import vocabulary
from pipeline.pretraining.words import words

app = new_app("Run one stage of pretraining from the repository's root.")
STAGES = (corpora, text, bert, states, vocabulary, words, teacher, targets, backbone, general)
TUNING = (tune, score, unlabelled, label)
for command in (
    *STAGES,
    ship,
    *TUNING,
    compare,
    rules,
    few_labels,
    students,
    suggestions,
    agreement,
    straddling,
):
    app.command()(command)

if __name__ == "__main__":
    run(app, "python -m pipeline.pretraining")
