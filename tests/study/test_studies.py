"""Study files, lineage and caching, on a real server."""

import pytest

import oncograph
from oncograph import InputError
from small_study import census, symbols, write_study
from support import cli, run_command


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def redone(workspace, study):
    return [name for name, step in workspace.run(study).items() if step.changed]


def test_planted_truth_reaches_the_graph_with_its_lineage(workspace, study):
    workspace.run(study)
    found = workspace.cypher(
        """MATCH (g:Gene)-[:IN_MODULE]->(m:Module)-[e:ENRICHED_IN]->(:Pathway {id: 'first'}),
                 (m)-[p:PROGNOSTIC_FOR]->(:Trait {name: 'os', cohort: 'patients'})
           RETURN g.symbol AS gene, e.run AS run, p.hazard_ratio AS ratio"""
    )
    assert set(found["gene"]) >= set(symbols(60)) and len(found) < 75
    assert set(found["run"]) == {"enriched"} and (found["ratio"] > 1.5).all()
    used = workspace.cypher("MATCH (:Run {name: 'enriched'})-[:USED]->(x) RETURN x.name AS name")
    assert set(used["name"]) == {"modules", "sets"}
    assert workspace["prognosis"].parameters["cohort"] == "patients"


def test_only_changed_steps_are_redone(workspace, study):
    workspace.run(study)
    before = census(workspace)
    assert redone(workspace, study) == [] and census(workspace) == before
    edit(study, "power = 6", "power = 7")
    assert redone(workspace, study) == ["modules", "enriched", "prognosis"]
    edit(study.with_name("sets.gmt"), "unrelated", "other")
    assert redone(workspace, study) == ["sets", "enriched"]
    assert census(workspace)["Module"] == 3 and census(workspace)["GeneSet"] == 3


def test_replacing_an_input_keeps_runs_but_marks_them(workspace, study):
    workspace.run(study)
    before = census(workspace)
    edit(study.with_name("sets.gmt"), "unrelated", "other")
    with pytest.raises(InputError, match="--replace"):
        workspace.load("pathways", study.with_name("sets.gmt"), name="sets")
    workspace.load("pathways", study.with_name("sets.gmt"), name="sets", replace=True)
    assert census(workspace) == before
    assert list(workspace.runs().query("outdated")["run"]) == ["enriched"]


def test_one_study_does_not_overwrite_another(workspace, study):
    workspace.run(study)
    edit(study, 'name = "small"', 'name = "other"')
    edit(study, "power = 6", "power = 7")
    with pytest.raises(InputError, match="'modules' already exists"):
        workspace.run(study)


def test_deleting_respects_lineage_and_leaves_nothing(workspace, study):
    empty = census(workspace)
    workspace.run(study)
    assert "used by enriched, prognosis" in cli(workspace, "runs", "delete", "modules", status=1).stderr
    assert set(workspace.delete("modules", cascade=True)) == {"modules", "enriched", "prognosis"}
    assert "Module" not in census(workspace) and list(workspace.runs()["run"]) == ["grade"]
    for name in ("patients", "ppi", "sets"):
        workspace.delete(name, cascade=True)
    assert census(workspace) == empty and not list(workspace.path.rglob("*.parquet"))


def test_noise_gives_no_modules_and_every_later_step_says_so(workspace, tmp_path):
    study = write_study(tmp_path, signal=0)
    with study.open("a") as file:
        file.write('[runs.hubs]\nmethod = "hubs"\nmodules = "modules"\ntrait = "grade"\nsurvival = "os"\n')
        file.write('interactions = "ppi"\n')
        file.write('[runs.traits]\nmethod = "module-trait"\nmodules = "modules"\ntraits = "grade"\n')
        file.write('[runs.groups]\nmethod = "anova"\ngenes = "hubs"\ntrait = "grade"\n')
    output = cli(workspace, "run", study, "--out", tmp_path / "out").stdout
    assert "No modules among 300 genes" in output and output.count("no modules") == 4
    assert "groups (anova)\n  Nothing to test" in output
    assert "No modules among" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("power = 6", "powr = 6", "Did you mean 'power'"),
        ("power = 6", "power = 0", "greater than or equal to 1"),
        ('trait = "os"', 'trait = "oss"', "Did you mean 'os'"),
        ('trait = "grade"', 'trait = "Grades"', "Did you mean 'grade'"),
        ("months,dead", "month,dead", "Did you mean 'months'"),
        ('method = "ora"', 'method = "oar"', "Did you mean 'ora'"),
        ('gene_sets = "sets"', 'gene_sets = "set"', "Did you mean 'sets'"),
        ('gene_sets = "sets"', "", "'gene_sets' is required"),
        ("[runs.grade]", "[run.grade]", "Did you mean 'runs'"),
        ("[runs.grade]", "[runs.ppi]", "same name"),
        ("ppi.txt", "absent.txt", "There is no file"),
        ("[runs.grade]", "[runs.grade", "not valid TOML"),
    ],
)
def test_the_whole_file_is_checked_before_any_work(study, tmp_path, old, new, message):
    edit(study, old, new)
    with pytest.raises(InputError, match=message):
        oncograph.open(tmp_path / "untouched").run(study)
    assert not (tmp_path / "untouched").exists()


def test_commands_mirror_the_study(workspace, study, tmp_path):
    workspace.run(study)
    cli(workspace, "analyze", "limma", "--name", "again", "--trait", "grade", "--out", tmp_path / "out")
    assert workspace["again"]["genes"].equals(workspace["grade"]["genes"])
    assert {"genes.tsv", "volcano.svg", "volcano.png"} <= {path.name for path in (tmp_path / "out").iterdir()}
    assert "max_fdr: 0.05" in cli(workspace, "runs", "show", "again").stdout


def test_bad_usage_has_its_own_status():
    assert "Did you mean 'wgcna'" in run_command("analyze", "wcgna", status=2).stderr
