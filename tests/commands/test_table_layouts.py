"""Tables as portals and loggers write them: the values that are read, day by day."""

import datetime

import pytest
from table_text import EXPECTED, START, VALUES, by_the_hour, clean, table, without

pytest_plugins = ["table_text"]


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
