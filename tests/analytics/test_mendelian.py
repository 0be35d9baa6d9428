import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncograph import analytics
from oncograph.analytics.causal.instruments import checked, harmonise
from oncograph.analytics.simulation.causes import two_gwas
from oncograph.errors import InputError, NothingToTest
from oncograph_loaders.formats import gwas
from support import shared


def public(name, trait=None):
    return gwas.read_gwas(shared(f"data/cohorts/native/gwas/{name}"), trait)


def test_ldl_on_coronary_disease():
    studies = (public("lipids_chd_waterworth2010.tsv", trait) for trait in ("ldlc", "chdlodds"))
    estimates = analytics.mendelian(*studies, max_p=1, palindromes="trust", draws=10).estimates
    assert list(estimates.loc[0, ["effect", "standard_error", "instruments"]]) == pytest.approx(
        [2.834, 0.530, 28], abs=5e-4
    )
    with pytest.raises(InputError, match="several traits: ldlc, hdlc"):
        public("lipids_chd_waterworth2010.tsv")


def test_bmi_on_coronary_disease():
    studies = public("bmi_exposure_ieu-a-2.tsv"), public("chd_outcome_ieu-a-7.tsv")
    result = analytics.mendelian(*studies, window_kb=0, palindromes="trust", draws=10)
    assert list(result.estimates.loc[0, ["effect", "standard_error", "instruments"]]) == pytest.approx(
        [0.446, 0.059, 79], abs=5e-4
    )
    assert result.findings()[0].startswith("Body mass index raises Coronary heart disease")
    assert len(analytics.mendelian(*studies, window_kb=0, palindromes="drop", draws=10).instruments) == 75
    spaced = public("bmi.txt")
    assert (len(spaced), spaced.attrs["trait"], spaced["beta"][0]) == (30, "BMI", 0.19)


def test_every_estimator_agrees_with_twosamplemr():
    """Version 0.7.9: mr_ivw, mr_egger_regression, mr_weighted_median, mr_weighted_mode and mr_simple_mode."""
    studies = public("bmi_exposure_ieu-a-2.tsv"), public("chd_outcome_ieu-a-7.tsv")
    result = analytics.mendelian(*studies, window_kb=0, palindromes="trust")
    effects, errors = result.estimates["effect"], result.estimates["standard_error"]
    assert list(effects[:3]) == pytest.approx([0.4459091, 0.5024935, 0.3870065], rel=1e-6)
    assert list(errors[:2]) == pytest.approx([0.05898302, 0.1439606], rel=1e-6)
    assert list(result.heterogeneity["q"]) == pytest.approx([143.6508, 143.3046], rel=1e-6)
    assert (result.egger_intercept, result.pleiotropy_p) == pytest.approx((-0.001719304, 0.6674266), rel=1e-6)
    # R bins its density, which can move a peak by one step of the grid; and the other errors are random.
    assert list(effects[3:]) == pytest.approx([0.3888249, 0.3401554], abs=0.01)
    assert list(errors[2:]) == pytest.approx([0.0723, 0.0891, 0.1500], rel=0.2)


def test_harmonisation():
    cases = {
        "same": ("A", "G", 0.2, "a", "g", 0.2, 1),
        "swapped": ("A", "G", 0.2, "G", "A", 0.8, -1),
        "other strand": ("A", "G", 0.2, "T", "C", 0.2, 1),
        "other strand, swapped": ("A", "G", 0.2, "C", "T", 0.8, -1),
        "palindrome": ("A", "T", 0.2, "A", "T", 0.2, 1),
        "palindrome, swapped": ("A", "T", 0.2, "T", "A", 0.8, -1),
        "palindrome, other strand": ("A", "T", 0.2, "A", "T", 0.8, -1),
        "palindrome, both": ("A", "T", 0.2, "T", "A", 0.2, 1),
        "ambiguous": ("C", "G", 0.45, "C", "G", 0.3, 0),
        "no frequency": ("C", "G", 0.2, "C", "G", np.nan, 0),
        "mismatch": ("A", "G", 0.2, "A", "C", 0.2, 0),
        "indel": ("I", "D", 0.2, "I", "D", 0.2, 0),
    }
    table = pd.DataFrame(cases.values())
    sides = (
        table.iloc[:, start : start + 3].set_axis(["effect_allele", "other_allele", "frequency"], axis=1)
        for start in (0, 3)
    )
    found = harmonise(
        *(checked(side.assign(snp=list(cases), beta=1.0, standard_error=0.1), "") for side in sides), "infer", 0
    )
    assert list(found["outcome_beta"].where(found["dropped"] == "", 0)) == list(table[6])


@settings(max_examples=8)
@given(st.lists(st.booleans(), min_size=8, max_size=8))
def test_estimates_ignore_which_allele_is_counted(turned):
    exposure, outcome = two_gwas(0.5, 8)
    expected = analytics.mendelian(exposure, outcome, draws=10).estimates
    exposure.loc[turned, ["effect_allele", "other_allele"]] = "G", "A"
    exposure.loc[turned, "beta"] *= -1
    pd.testing.assert_frame_equal(analytics.mendelian(exposure, outcome[::-1], draws=10).estimates, expected)


def test_planted_effects_outliers_and_noise():
    exposure, outcome = two_gwas(0.5)
    assert np.allclose(analytics.mendelian(exposure, outcome, draws=10).estimates["effect"], 0.5, atol=0.2)
    outcome.loc[3, "beta"] += 1
    result = analytics.mendelian(exposure, outcome, draws=10)
    assert result.leave_one_out["snp"][0] == "rs04" and result.heterogeneity["p_value"][0] < 1e-10
    assert result.estimates.set_index("method").loc["weighted median", "effect"] == pytest.approx(0.5, abs=0.1)
    assert analytics.mendelian(*two_gwas(0), draws=10).graph()[1].table.empty


def test_few_close_or_no_instruments():
    exposure, outcome = two_gwas(0.5, 3)
    result = analytics.mendelian(exposure.assign(chromosome="1", position=[1, 2000, 9000]), outcome)
    best = exposure["beta"].abs().idxmax()
    assert list(result.estimates.iloc[0, :2]) == [
        "Wald ratio",
        pytest.approx(outcome["beta"][best] / exposure["beta"][best]),
    ]
    assert list(result.dropped["reason"]) == ["close to a stronger instrument"] * 2 and result.caveats()
    with pytest.raises(NothingToTest):
        analytics.mendelian(exposure.assign(standard_error=1.0), outcome)
    with pytest.raises(InputError, match="not in the outcome"):
        analytics.mendelian(exposure, outcome.assign(snp=list("abc")))


@pytest.mark.parametrize("large", [False, True])
def test_plink_odds_ratios(tmp_path, monkeypatch, large):
    monkeypatch.setattr(gwas, "LARGE_BYTES", 0 if large else 10**6)
    text = "#CHROM\tPOS\tID\tREF\tALT\tA1\tOR\tLOG(OR)_SE\tP\n"
    text += "1\t5\trs1\tA\tG\tG\t2\t0.1\t1e-9\n2\t6\trs2\tA\tC\tA\t0.5\t0.1\tNA\n"
    (path := tmp_path / "glioma.tsv.gz").write_bytes(gzip.compress(text.encode()))
    table = gwas.read_gwas(path)
    assert list(table["beta"]) == pytest.approx([np.log(2), -np.log(2)]) and list(table["other_allele"]) == ["A", "C"]
    assert table.attrs["trait"] == "glioma"
    path.write_bytes(gzip.compress(text.replace("0.5", "half").encode()))
    with pytest.raises(InputError, match="line 3: 'half'"):
        gwas.read_gwas(path)


@pytest.mark.parametrize("large", [False, True])
def test_saige_counts_its_second_allele_and_decimal_commas_are_read(tmp_path, monkeypatch, large):
    monkeypatch.setattr(gwas, "LARGE_BYTES", 0 if large else 10**6)
    text = "CHR\tPOS\tMarkerID\tAllele1\tAllele2\tAF_Allele2\tBETA\tSE\n"
    text += "1\t5\t1\tA\tG\t0,2\t-0,0168\t0,003\n2\t6\t2\tA\tC\t0,3\t0,125\tNA\n"
    (path := tmp_path / "saige.tsv").write_text(text)
    table = gwas.read_gwas(path)
    assert list(table.iloc[0]) == ["1", "G", "A", -0.0168, 0.003, 0.2, "1", 5]
    assert table["beta"][1] == 0.125 and np.isnan(table["standard_error"][1])
