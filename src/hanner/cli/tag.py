import typer

from hanner.cli import options
from hanner.cli.streams import chosen_format, texts_to_tag, write_tagged


def tag(
    context: typer.Context,
    paths: options.ModelAndInputs = None,
    text: options.Texts = None,
    to: options.To = None,
    out: options.Out = None,
    labels: options.Labels = None,
    min_score: options.MinScore = 0.0,
    dictionary: options.DictionaryFile = None,
    today: options.Today = None,
    today_column: options.TodayColumn = None,
    rules: options.Rules = None,
    no_agree: options.NoAgree = False,
    format: options.TextFormat = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    hidden: options.Hidden = False,
    whole: options.Whole = False,
    join_lines: options.JoinLines = False,
    skip_bad: options.SkipBad = False,
    threads: options.Threads = 1,
) -> None:
    """Find the entities in texts. Writes JSON lines, or highlights them in a terminal."""
    to = chosen_format(to, out)
    tagger, blocks, is_live = texts_to_tag(context, paths, text, out)
    write_tagged(tagger, blocks, to, out, is_live=is_live)
