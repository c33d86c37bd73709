"""`parasift filter`: judge every pair in a file."""

import signal
import sys

from parasift.cli import filter_options, judge_options, table_options


def filter_file(
    file: filter_options.File,
    candidate_file: filter_options.CandidateFile = None,
    output: filter_options.Output = "-",
    source: table_options.Source = None,
    candidate: table_options.Candidate = None,
    keep: filter_options.Keep = None,
    report: filter_options.Report = None,
    evidence: filter_options.Evidence = False,
    prefix: filter_options.Prefix = "",
    replace: filter_options.Replace = False,
    sample: filter_options.Sample = None,
    seed: filter_options.Seed = 0,
    precision: filter_options.Precision = None,
    best: filter_options.Best = None,
    group: filter_options.Group = None,
    exclude: filter_options.Exclude = None,
    sheet: table_options.Sheet = None,
    encoding: table_options.Encoding = None,
    input_format: table_options.InputFormat = None,
    output_format: table_options.OutputFormat = None,
    model: judge_options.Model = "default",
    task: judge_options.Task = None,
    allow: judge_options.Allow = None,
    min_rewording: judge_options.MinRewording = None,
    max_copied_run: judge_options.MaxCopiedRun = None,
    glossary: judge_options.Glossary = None,
    protect: judge_options.Protect = None,
    jobs: filter_options.Jobs = None,
    threads: judge_options.Threads = None,
    device: judge_options.Device = "cpu",
    resume: filter_options.Resume = False,
    ray: filter_options.Ray = None,
) -> None:
    """Judge every pair in a file.

    Writes each row, in order and untouched, with five more columns: decision, score, meaning,
    rewording and reasons. Progress and counts go to standard error.

    \b
    Examples:
      parasift filter rewrites.csv -o judged.csv --report report.html
      parasift filter rewrites.jsonl.gz -o sound.parquet --keep accept
      parasift filter big.xlsx --source Before --candidate After --sample 200
      parasift filter rewrites.csv --best 2 --group id --exclude test.csv --keep accept
      parasift filter sources.txt rewrites.txt -o judged.tsv
      cat rewrites.jsonl | parasift filter - --keep accept > sound.jsonl
      parasift filter huge.parquet -o judged.parquet --resume
      parasift filter /data/shards -o /data/judged --ray auto
    """
    from parasift.batch.filtering import FilterSettings, decisions_named
    from parasift.batch.verdict_columns import VerdictColumns
    from parasift.cli.filter_runs import Request, filter_here, filter_on_ray

    columns = VerdictColumns(prefix, replace, evidence)
    decisions, exclude = decisions_named(keep or ()), exclude or []
    request = Request(
        file=file,
        output=output,
        report=report,
        reading={
            "candidate_file": candidate_file,
            "source": source,
            "candidate": candidate,
            "format": input_format,
            "sheet": sheet,
            "encoding": encoding,
        },
        inputs=[file, candidate_file, glossary, *exclude],
        settings=FilterSettings(
            output_format, decisions, columns, sample, seed, best, group, exclude
        ),
        model=model,
        task=task,
        standard=judge_options.standard_of(allow, min_rewording, max_copied_run, glossary, protect),
        precision=precision,
        jobs=jobs,
        threads=threads,
        device=device,
        resume=resume,
    )
    # Unwind as for Ctrl-C, so that no draft of the output is left behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if ray is None:
        filter_here(request)
    else:
        filter_on_ray(request, ray)
