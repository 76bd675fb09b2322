"""Which column of a table holds the values, and which quality flags drop some of them."""

import pytest
from table_text import DAYS, EXPECTED, VALUES, table, without

pytest_plugins = ["table_text"]

# ---- The column


@pytest.mark.parametrize(
    "names, chosen",
    [
        ("ATEMP,WTMP", "WTMP"),
        ("ssta,wtmp", "wtmp"),
        ("temp_status,WT", "WT"),
        ("temp,water_temp", "water_temp"),
        ("wind,air_temp,temp", "temp"),
        ("sst_min,sst_mean,sst_max", "sst_mean"),
        ("T (°C),S", "T"),
        ("value,flag", "value"),
        ("temp_min,temp_mean", "temp_mean"),
        ("SST (max),SST (climatology),water_temp", "water_temp"),
        ("TEMPAIR,SEASURFACETEMPERATURE", "SEASURFACETEMPERATURE"),
        ("temp,water_depth", "temp"),
        ("TEMP,DRYT,WSPD", "TEMP"),
        ("sst_box1", "sst_box1"),
        ("temp_raw", "temp_raw"),
        ("temp_raw,temp", "temp"),
        ("Sea temp (quality controlled)", "Sea temp"),
        ("box_temp", None),
        ("pH", None),
        ("SSS", None),
        ("tempair", None),
        ("3_00060_00003", None),
        ("temp,humidity", None),
        ("temp,water", None),
        ("surf_temp,bottom_temp", None),
        ("sst_min,sst_max", None),
        ("salinity", None),
        ("sst_anomaly", None),
        ("CRW_SSTANOMALY", None),
        ("DO (mg/L)", None),
        ("ATEMP", None),
        ("TA", None),
        ("x,y", None),
    ],
)
def test_only_a_clear_column_is_taken(facts, refusal, names, chosen):
    text = table("date," + names, "{:%F}" + ",2" * len(names.split(",")))
    if chosen:
        assert facts(text)["variable"] == chosen
    else:
        listed = ", ".join(f'"{name}"' for name in names.split(","))
        assert "--var with one of: " + listed in refusal(text)


def test_a_column_that_starts_empty_is_still_the_waters(read, refusal):
    text = table("date,WTMP,SAL", "{:%F},{},35").replace(f",{VALUES[0]},", ",MM,", 1)
    assert read(text) == without(0)
    assert "--var" in refusal(text.replace("WTMP,SAL", "probe,S").replace("MM", "broken"))


@pytest.mark.parametrize(
    "title, units",
    [
        ("Temp, °F (LGR S/N: 12, SEN S/N: 12)", "degree_F"),
        ("Ch: 1 - Temperature (*F)", "degree_F"),
        ("water_temp_f", "degree_F"),
        ("TempF_Avg", "degree_F"),
        ("Temperature [ITS-90, deg C]", "degree_C"),
        ("temp (oC)", "degree_C"),
        ("temp_at_site_f", ""),
    ],
)
def test_units_in_a_title(facts, title, units):
    assert facts(table(f'date,"{title}"', "{:%F},45"))["units"] == units


# ---- Quality flags


def flagged(names, row, flags):
    """The first rows get the flags, and the others the last of them."""
    return table(
        names, lambda day, x: row.format(day, x, flags[min(DAYS.index(day), len(flags) - 1)])
    )


@pytest.mark.parametrize(
    "names, row, flags, dropped",
    [
        ("time,sst,sst_qc_agg", "{:%F},{},{}", [1, 4, 3, 2, 9, 1], (1, 4)),
        ("time,sst,sst_qartod_spike_test", "{:%F},{},{}", [1, 4, 1], (1,)),
        ("time,TEMP,TEMP_QC", "{:%F},{},{}", [0, 4, 1], (1,)),
        ("time,water_temp,flag", "{:%F},{},{}", ["suspect", "Bad", "good"], (1,)),
        ("time,sst,quality_level", "{:%F},{},{}", [3, 2, 0, 4, 5], (1, 2)),
        ("time,temp,qc,sal,qc", "{:%F},{},{},35,4", [1, 4, 1], (1,)),
        ("time,sst,sst_qc_tests", "{:%F},{},{}", [11141, 4, 11111], ()),
        ("time,sst,salinity,salinity_qc", "{:%F},{},35,{}", [1, 4, 1], ()),
        ("time,water_temp,temp,temp_qc", "{:%F},{},3,{}", [1, 4, 1], ()),
        ("time,sst,flag", "{:%F},{},{}", [0], ()),
        ("time,SST,SSTQC", "{:%F},{},{}", [1, 4, 1], (1,)),
        ("Datum,Temperatur,Qualität", "{:%F},{},{}", [1, 4, 1], (1,)),
        ("time,WT,temp_qc", "{:%F},{},{}", [1, 4, 1], (1,)),
        ("time,sst,sst_qartod_neighbor_test", "{:%F},{},{}", [1, 4, 1], (1,)),
        ("time,sst,qartod_range_test,qartod_spike_test", "{:%F},{},1,{}", [1, 4, 1], (1,)),
        ("time,Temp (C),Temp (C) QC", "{:%F},{},{}", [1, 4, 1], (1,)),
        ("time,Temp,Sal,Flag (Sal),Flag (Temp)", "{:%F},{},35,4,{}", [1, 4, 1], (1,)),
        ("time,Temp,QV:SEADATANET", "{:%F},{},{}", [0, 4, 1], (1,)),
        ("time,Temp,F_Temp", "{:%F},{},{}", ["<1> [SDG]", "<-3> [STF]", "<0>"], (1,)),
        ("time,sst,sst_status", "{:%F},{},{}", ["provisional", "bad", 4, "verified"], (1,)),
        ("time,depth,temp,temp_qc", "{0:%F},{2}0,{1},{2}", [1, 4, 1], (1,)),
    ],
)
def test_a_columns_own_flags_drop_its_failed_values(read, names, row, flags, dropped):
    assert read(flagged(names, row, flags)) == without(*dropped)


@pytest.mark.parametrize(
    "failed, passed",
    [
        ("not_good", "not_missing"),
        ("do_not_use", "no_bad_data"),
        ("out_of_range", "missing_value_interpolated"),
        ("not_available", "value_not_changed"),
        ("unusable", "not_out_of_range"),
        ("poor_quality", "not_evaluated"),
    ],
)
def test_a_denial_turns_the_meaning_of_a_flag(read, failed, passed):
    assert read(flagged("time,sst,status", "{:%F},{},{}", [passed, failed, passed])) == without(1)


def test_quality_sets_the_limit(read, report):
    text = flagged("time,sst,sst_qc", "{:%F},{},{}", [1, 4, 3, 1])
    assert read(text, "--quality", "any") == EXPECTED
    assert read(text, "--quality", "4", "--report", "report.json") == without(1, 2)
    assert report()["flagged_values"] == 2


@pytest.mark.parametrize("flags", [[0, 1, 0], ["G", "B", "G"], [1, 4]])
def test_flags_of_an_unknown_scheme_are_refused(read, refusal, flags):
    text = flagged("time,sst,flag", "{:%F},{},{}", flags)
    assert "--quality any" in refusal(text)
    assert read(text, "--quality", "any") == EXPECTED
