"""Tables as portals and loggers write them: the values that are read, day by day."""

import csv
import datetime
import gzip
import json
import re

import numpy as np
import pytest

START = datetime.datetime(2019, 12, 10)
DAYS = [START + datetime.timedelta(days) for days in range(40)]
VALUES = [12 + (7 * index % 23) / 4 for index in range(40)]
EXPECTED = {f"{day:%Y-%m-%d}": value for day, value in zip(DAYS, VALUES)}


def table(heading, row, part=slice(None)):
    """`row` is a format for a date and a value, or a function of them."""
    spell = row.format if isinstance(row, str) else row
    return "\n".join([heading, *map(spell, DAYS[part], VALUES[part])]) + "\n"


def clean(part=slice(None)):
    return table("date,sst", "{:%F},{}", part)


def by_the_hour(heading, row, hours=range(0, 24, 6)):
    """Readings that scatter evenly about each day's value."""

    def rows(day, value):
        return "\n".join(
            row.format(day + datetime.timedelta(hours=hour), value + index - (len(hours) - 1) / 2)
            for index, hour in enumerate(hours)
        )

    return table(heading, rows)


@pytest.fixture
def save(tmp_path):
    def write(*texts):
        names = [f"part{index}.txt" for index in range(len(texts))]
        for name, text in zip(names, texts):
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return names

    return write


@pytest.fixture
def read(seaheat, save, tmp_path):
    """The days that have a value, from one text or from a list of them."""

    def run(texts, *flags):
        paths = save(*texts) if isinstance(texts, list) else save(texts)
        seaheat("detect", *paths, *flags, "--min-samples", 1, "--daily", "daily.csv")
        rows = csv.DictReader((tmp_path / "daily.csv").read_text().splitlines())
        return {row["date"]: float(row["value"]) for row in rows if row["value"]}

    return run


@pytest.fixture
def refusal(seaheat, save):
    def run(texts, *flags):
        paths = save(*texts) if isinstance(texts, list) else save(texts)
        return seaheat("climatology", *paths, *flags, "-o", "out.nc", code=1).stderr

    return run


@pytest.fixture
def facts(seaheat, save):
    return lambda text, *flags: json.loads(seaheat("inspect", *save(text), "--json", *flags).stdout)


def without(*indices):
    return {day: value for i, (day, value) in enumerate(EXPECTED.items()) if i not in indices}


# ---- Layouts

SEA_BIRD = """\
* Sea-Bird SBE37 Data File:
* FileName = C:\\pier, north.hex
# nquan = 4
# name 0 = tv290C: Temperature [ITS-90, deg C]
# name 1 = cond0S/m: Conductivity [S/m]
# name 2 = {}
# name 3 = flag:  0.000e+00
# start_time = Dec 10 2019 00:00:00 [Instrument's time stamp, first data scan]
*END*"""
JULIAN = SEA_BIRD.format("timeJV2: Time, Instrument [julian days]")
STAR_ODDI = """\
#0\tDate-time:\t20.01.2020 10:00:00
#7\tDate def.:\t0\t0
#9\tChannel 1:\tTemperature(°C)\tTemp(°C)\t2\t1
#10\tChannel 2:\tDepth(m)\tDepth(m)\t2\t2"""
GERMAN_MONTHS = {12: "Dez", 1: "Januar"}

LAYOUTS = {
    "lined up": table("date          sst", "{:%F}  {:8.2f}"),
    "lined up with tabs": table("date\t\tsst", "{:%F}\t{}"),
    "lined up, with stamps": table("time sst", "{:%d %b %Y} 1:30 PM EST {}"),
    "lined up, with a clock": table("# Date Time Temp (deg C) Sal", "{:%F} 09:00:00 {} -1"),
    "lined up, with long names": table("Date   Air Temp   Water Temp", "{:%F} 3.5 {}"),
    "lined up, with decimal commas": table("date sst", "{:%F} {}").replace(".", ","),
    "numbered rows": table('"date" "sst"', '"{0:%j}" "{0:%F}" {1}'),
    "bars": table("| date | sst |\n|---|---|", "| {:%F} | {} |"),
    "day of the year": table("Year,DOY,sst", "{:%Y,%j},{}"),
    "year and day": table("year day temp", "{:%Y %-j} {}"),
    "parts with points": table("year,month,day,sst", "{:%Y.0,%m.0,%d.0},{}"),
    "month by name": table("Day,Month,Year,sst", "{:%d,%B,%Y},{}"),
    "old buoy": table("YY MM DD hh WD ATMP WTMP", "{:%y %m %d} 12 310 2.5 {}"),
    "short years": table("date,sst", "{:%m/%d/%y},{}"),
    "short years with months": table("date,sst", "{:%d-%b-%y},{}"),
    "weekdays": table("date,sst", '"{:%A, %B %-dth, %Y}",{}'),
    "year last": table("time,sst", "{:%a %b %e 09:30:00 UTC %Y},{}"),
    "groups above the names": table(",Air,Water\ndate,temp,temp", "{:%F},3,{}"),
    "packed clocks": table("time,sst", "{:%Y%m%d}2330,{}"),
    "end of the day": table("time,sst", "{:%F} 24:00,{}"),
    "zone names": table("time,sst", "{:%F} 23:00:00 NZDT,{}"),
    "zone places": table("time,sst", "{:%F}T00:10+01:00[Europe/Paris],{}"),
    "chinese": table("日期,气温,海温（℃）", "{0.year}年{0.month}月{0.day}日,3,{1}"),
    "counted days": table(
        "time,sst\ndays since 2019-12-01,degC", lambda day, x: f"{(day - START).days + 9.5},{x}"
    ),
    "unix time": table(
        "Unix Timestamp,temp", lambda day, x: f"{1575936000 + (day - START).days * 86400},{x}"
    ),
    "sea-bird": table(JULIAN, lambda day, x: f"  {x}  4.1  {344 + (day - START).days}.5  0.0e+00"),
    "sea-bird in seconds": table(
        SEA_BIRD.format("timeK: Time, Instrument [seconds]"),
        lambda day, x: f"{x} 4.1 {(day - datetime.datetime(2000, 1, 1)).days * 86400} 0.0e+00",
    ),
    "sea-bird as csv": table(
        '% Instrument type = SBE56\n% Conversion Date = 2021-03-04\n"Sample Number","Date","Time",'
        '"Temperature"',
        '"7","{:%F}","08:00:00","{}"',
    ),
    "toa5": table(
        '"TOA5","Pier","CR1000","77","Std.32","CPU:a.CR1","512","Day"\n'
        '"TIMESTAMP","RECORD","PTemp_C","Temp_C_Avg"\n"TS","RN","Deg C","Deg C"\n"","","Smp","Avg"',
        '"{:%F %T}",5,30.5,{}',
    ),
    "erddap": table(
        "station,time,latitude,atmp,wtmp\n,UTC,degrees_north,degree_C,degree_C",
        "B7,{0:%FT%TZ},44.0{0:%d},2,{1}",
    ),
    "reef station": table(
        "Name:\nNorth Cay\n \nFirst Valid DHW Date:\n1985 25 03\n \nMonthly Mean:\n25.1 25.3 26.0\n"
        "YYYY MM DD SST_MIN SST_MAX SST@90th_HS SSTA@90th_HS BAA_7day_max",
        "{:%Y %m %d} 11.0 19.0 {} -0.4 0",
    ),
    "dated titles": "Start,End,Depth\n2019-12-10,2020-01-18,2.5\n\n" + clean(),
    "remark below the names": table("date,sst\n# checked, twice", "{:%F},{}"),
    "remark among the first rows": table(
        "date,sst\n2019-12-09,NA\n# switched on, at last", "{:%F},{}"
    ),
    "end to end": clean(slice(2)) + clean(slice(1, 20)) + "\ufeff" + clean(slice(15, None)),
    "units in the fields": table("date,temp", "{:%F},{} °C"),
    "one parameter": table("date,parameter,unit,value", "{:%F},water temperature,C,{}"),
    "tide above the logger": table("date,depth,temp", "{0:%F},4.{0:%d},{1}"),
    "no-break spaces": table("date,sst", "{:%F}\u00a012:00\u202fPM,\u00a0{}"),
    "utf-16": table("date\tsst (°C)", "{:%F}\t{}").replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": ("\ufeff" + "# 🌊" * 1500 + "\n" + clean()).encode("utf-16-be"),
    "star-oddi": table(STAR_ODDI, "9\t{:%d.%m.%y} 08:00:00\t{}\t1.25").encode("cp1252"),
    "star-oddi with a clock": table(STAR_ODDI, "9\t{:%d.%m.%y}\t08:00:00\t{}\t1.25"),
    "usgs": table(
        "# Site 7\nagency_cd\tdatetime\t1_00010_00001\t2_00010_00003\t2_00010_00003_cd\t3_00060\n"
        "5s\t20d\t14n\t14n\t10s\t14n",
        "USGS\t{:%F}\t30\t{}\tA\t41",
    ),
    "buoy without its tide": table("YYYY MM DD hh ATMP WTMP VIS TIDE", "{:%Y %m %d} 12 2 {} 99.0"),
    "buoy through pandas": table(
        ",#YY,MM,DD,ATMP,WTMP\n0,#yr,mo,dy,degC,degC", "5,{:%Y,%m,%d},2,{}"
    ),
    "numbered rows with commas": table('"date","sst","sal"', '"{0:%j}",{0:%F},{1},35'),
    "one variable among other numbers": table(
        "variable,platform_id,time,pressure,value,value_qc", "TEMP,61,{:%F},2,{},1"
    ),
    "single quotes": table("'date','sst'", "'{:%F}',{}"),
    "footer": clean() + "\nSource: the harbour office\nUpdated 2021-05-01\n\x1a",
    "date of deployment": table("deploy_date,sample_date,sst", "2019-11-02,{:%F},{}"),
    "weekday beside the date": table("date,year,month,day,sst", "{:%F,%Y,%m,%a},{}"),
    "ordinal dates": table("date,sst", "{:%Y-%j},{}"),
    "packed dates as floats": table("date,sst", "{:%Y%m%d}.0,{}"),
    "clock first": table("time,sst", "{:%H:%M %d_%m_%Y},{}"),
    "parts in spanish": table("Año;Mes;Día;temp", "{:%Y;%m;%d};{}"),
    "months in german": table(
        "Datum;temp", lambda day, x: f"{day.day}. {GERMAN_MONTHS[day.month]} {day.year};{x}"
    ),
    "three decimals": table("date\tsst", "{:%F}\t{:.3f}").replace(".", ","),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_its_values(read, layout):
    assert read(LAYOUTS[layout]) == EXPECTED


BUOY = "#YY  MM DD hh mm WSPD  ATMP  WTMP\n#yr  mo dy hr mn m/s   degC  degC"
HOURLY = {
    "buoy": by_the_hour(BUOY, "{:%Y %m %d %H} 50  MM  -2.5 {}"),
    "buoy, newest first": by_the_hour(BUOY, "{:%Y %m %d %H} 50  MM  -2.5 {}", range(18, -1, -6)),
    "buoy with more rows for the wind": by_the_hour(
        BUOY, "{0:%Y %m %d %H} 20 4.0 -2.5 999.0\n{0:%Y %m %d %H} 50 4.0 -2.5 {1}"
    ),
    "hobo": by_the_hour(
        '\ufeff"Plot Title: 7"\n"#","Date Time, GMT-08:00","Temp, °C (LGR S/N: 7)","End Of File"',
        "3,{:%m/%d/%y %I:%M:%S %p},{},",
    )
    + "4,01/18/20 07:41:09 PM,,Logged\n",
    "clock without a colon": by_the_hour("year,jday,time_pst,sst", "{:%Y,%j,%-H}30,{}"),
    "clock with points": by_the_hour("time;sst", "{:%d.%m.%Y %H.%M.%S};{}"),
    "clock named for its zone": by_the_hour("date,GMT,sst", "{:%F,%R},{}"),
    "stamps beside parts": by_the_hour("time,year,month,day,sst", "{:%FT%T,%Y,%m,%d},{}"),
    "clock in its own column": by_the_hour("Datum;Uhrzeit;Wassertemperatur", "{:%d.%m.%Y;%R};{}"),
}


@pytest.mark.parametrize("layout", HOURLY)
def test_an_hourly_layout_gives_its_daily_means(read, layout):
    assert read(HOURLY[layout], "--daily-mean") == EXPECTED


@pytest.mark.parametrize("zones", [("+02:00", "+01:00"), (" CEST", " CET"), ("", "")])
def test_the_hour_that_comes_twice_counts_twice(read, zones):
    rows = [f"2021-10-{day} {hour}:00{zones[0]},10" for day in (29, 30, 31) for hour in range(24)]
    text = "\n".join(["time,sst", *rows, f"2021-10-31 2:00{zones[1]},35"])
    assert read(text, "--daily-mean") == {"2021-10-29": 10, "2021-10-30": 10, "2021-10-31": 11}


@pytest.mark.parametrize(
    "word", ["MM", "#DIV/0!", "#NV", "---", "____", "Eqp", "", "-9.990e-29", "-7999"]
)
def test_words_for_a_missing_value(read, word):
    text = clean().replace(f",{VALUES[0]}\n", f",{word}\n", 1).replace(",", "  ")
    assert read(text) == without(0)


@pytest.mark.parametrize("first, last", [(1968, 1969), (1921, 2010), (1995, 2060), (2003, 2026)])
def test_a_record_shows_the_century_of_its_two_digit_years(facts, first, last):
    rows = [f"{year % 100:02},1,{day},5" for year in range(first, last + 1) for day in (1, 2)]
    found = facts("\n".join(["year,month,day,sst", *rows]))
    assert (found["first_date"], found["last_date"]) == (f"{first}-01-01", f"{last}-01-02")


def test_a_year_in_full_shows_the_century_of_its_neighbours(facts):
    assert facts("date,sst\n31.12.1924,5\n01.01.25,5\n")["last_date"] == "1925-01-01"


@pytest.mark.parametrize(
    "text, words",
    [
        ("date sst sal\n2001-01-01 5 35\n2001-01-02    35\n", ["line 3", "write NA"]),
        ("year,doy,sst\n2001,365,5\n2001,366,5\n", ["line 3", "no such day"]),
        ("year,doy,sst\n2001,0,5\n2001,1,5\n", ["line 2", "no such day"]),
        ("year,mnth,day,sst\n2001,3,1,5\n", ["line 1", '"month"', '"doy"']),
        ("date,sst\n2001-01-01,5\n*2001-01-02,5\n", ["line 3", "no date"]),
        ("year,doy,sst\n2001,7.5,5\n", ["line 2", "whole number"]),
        ("time,sst\n1575936000,5\n", ["line 2", "seconds since"]),
        ("date,sst\n01/01/05,5\n01/02/05,5\n01/03/05,5\n", ["two digits", "--date-order"]),
        ("year,month,day,sst\n67,1,1,5\n", ["1967 or 2067"]),
        ('date,value\n2001-01-01,"1,234"\n2001-01-02,"2,345"\n', ["line 2", "thousands"]),
        ('date,sst\n2001-01-01,15\n2001-01-02,"9,999"\n', ["line 3", "thousands"]),
        ("date;value\n2001-01-01;1.234\n", ["line 2", "thousands"]),
        ("date;value\n2001-01-01;987\n2001-01-02;1,234\n", ["line 3", "thousands"]),
        ("date,depth,sst\n2001-01-01,1,5\n2001-01-02,2,5\n", ["line 3", "one place"]),
        ("date,buoy,sst\n2001-01-01,46042,5\n2001-01-02,46012,5\n", ["line 3", "one place"]),
        ("date,wtmp,atmp\n2001-01-01,999.0,5\n2001-01-02,MM,5\n", ['"wtmp" is missing']),
        (clean() + "date,sal\n2020-01-19,35\n", ["line 42", "data follow"]),
        (clean() + "2020-01-19;5\n", ["line 42", "no date"]),
        (clean() + "Error: timed out\n", ["line 42", "no date"]),
        ("date,unit,value\n2001-01-01,C,5\n2001-01-02,F,41\n", ["line 3", '"unit"']),
        ("date,sst\n2001-01-01,5 °C\n2001-01-02,41 °F\n", ["line 3", "other units"]),
        (JULIAN + "\n5 4 365.5 0\n5 4 1.5 0\n", ["line 11", "before"]),
        (clean().encode("utf-16")[:-1], ["line 41", "cannot be read"]),
    ],
)
def test_what_is_open_to_doubt_is_refused(refusal, text, words):
    message = refusal(text)
    assert all(word in message for word in words), message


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


# ---- Several files

LATE = slice(15, None)
PARTS = {
    "overlapping": clean(LATE),
    "all of it again": clean(),
    "other columns": table("WTMP;Time;SAL", "{1};{0:%d.%m.%Y} 12:00;35", LATE),
    "kelvin": table("date,sst [K]", lambda day, x: f"{day:%F},{x + 273.15}", LATE),
    "kelvin unsaid": table("date,sst", lambda day, x: f"{day:%F},{x + 273.15}", LATE),
    "fahrenheit": table("date,sst_degF", lambda day, x: f"{day:%F},{32 + 1.8 * x}", LATE),
    "gaps where the other has values": clean(LATE) + "2019-12-11,NA\n2019-12-12,-999\n",
}


@pytest.mark.parametrize("second", PARTS)
def test_parts_make_one_series(read, second):
    first = table("date,sst (degC)", "{:%F},{}", slice(20))
    assert read([first, PARTS[second]]) == pytest.approx(EXPECTED, abs=1e-6)


def test_a_part_takes_the_date_order_of_the_others(read):
    parts = [slice(22, 30), slice(30, None), slice(22)]
    assert read([table("date,sst", "{:%d/%m/%Y},{}", part) for part in parts]) == EXPECTED


@pytest.mark.parametrize(
    "second, words",
    [
        ("date,sst\n2019-12-11,20\n", ["part1.txt: line 2", "line 3 of part0.txt", "2019-12-11"]),
        ("date,site,sst\n2021-01-01,South,20\n", ["South", "North", "one place"]),
        ("date,sst (degF)\n2021-01-01,45\n", ["degree_F", "not given"]),
    ],
)
def test_parts_that_disagree_are_refused(refusal, second, words):
    message = refusal([table("date,site,sst", "{:%F},North,{}"), second])
    assert all(word in message for word in words), message


def test_a_folder_of_tables(seaheat, save, tmp_path):
    save(clean(slice(20)), clean(LATE))
    (tmp_path / "README").write_text("Daily readings, by date and time.\nUpdated 2021-05-01\n")
    outputs = ("--daily", "daily.csv", "--events", "events.csv", "--annual", "annual.csv")
    seaheat("detect", ".", *outputs)
    seaheat("detect", ".", "--daily", "daily.nc", "--events", "events.nc", "--annual", "annual.nc")
    for name in "curves.csv", "curves.nc":
        seaheat("climatology", ".", "-o", name)
    found = json.loads(seaheat("inspect", ".", "--json").stdout)
    assert (found["files"], found["days"], found["other_files"]) == (2, 40, [])
    assert "never overwritten" in seaheat("climatology", ".", "-o", "part1.txt", code=1).stderr

    (tmp_path / "part2.txt").write_text("<html>Not found</html>")
    assert "part2.txt" in seaheat("climatology", ".", "-o", "curves.nc", code=1).stderr
    seaheat("climatology", ".", "-o", "curves.nc", "--skip-bad-files")
    (tmp_path / "part2.txt.gz").write_bytes(gzip.compress(clean().encode()))
    assert "unpack it" in seaheat("inspect", ".", code=1).stderr


# ---- Memory


def test_the_memory_that_a_refusal_names_is_enough(seaheat, report, request, tmp_path):
    if request.config.getoption("--sanitized"):
        pytest.skip("a sanitizer keeps freed memory")
    stamps = np.datetime64("2000-01-01T00:00") + 10 * np.arange(400_000)
    (tmp_path / "a.csv").write_text("time,sst\n" + ",15\n".join(stamps.astype(str)) + ",15\n")
    job = ("detect", "a.csv", "--daily-mean", "--events", "e.csv", "--report", "report.json")
    needed = re.search(r"--memory (\d+)M", seaheat(*job, "--memory", "40M", code=1).stderr)
    seaheat(*job, "--memory", needed[1] + "M")
    assert report()["peak_memory_bytes"] <= int(needed[1]) << 20


# ---- Pictures


@pytest.mark.parametrize(
    "days",
    [
        ("2020-02-28", "2020-03-01"),
        ("2019-02-29", "2019-03-01"),
        ("2019-01-30", "2019-02-01"),
        ("1582-10-09", "1582-10-10"),
    ],
)
def test_a_daily_table_is_drawn_on_its_own_calendar(seaheat, tmp_path, days):
    rows = [f"{day},15,14,16,1,0,0\n" for day in days]
    names = "date,value,mean,threshold,anomaly,category,event\n"
    (tmp_path / "daily.csv").write_text(names + "".join(rows))
    seaheat("plot", "daily.csv", "-o", "days.svg")
    (tmp_path / "daily.csv").write_text(names + "".join(reversed(rows)))
    assert "line " in seaheat("plot", "daily.csv", "-o", "days.svg", code=1).stderr
