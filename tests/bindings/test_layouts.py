"""The bindings' structs and constants are those of the headers."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

from seaheat import _errors, _library

ROOT = Path(__file__).parents[2]


def output_of(command, source, text):
    source.write_text(text)
    subprocess.run([*command, source, "-o", source.with_name("program")], check=True)
    return [int(word) for word in subprocess.check_output(source.with_name("program")).split()]


def in_c(folder, expressions):
    lines = "".join(f'printf("%lld\\n", (long long)({own}));\n' for own in expressions)
    text = f"#include <seaheat_array.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"
    values = output_of([os.environ["CC"], "-I", ROOT / "include"], folder / "layout.c", text)
    return dict(zip(expressions, values, strict=True))


def member_in_c(struct, member):
    return f"offsetof({struct}, {member})", f"sizeof((({struct} *)0)->{member})"


def members_in_c(struct):
    """Sizes and offsets alone would miss a member that fits into a mirror's padding."""
    headers = "".join(path.read_text() for path in (ROOT / "include").glob("*.h"))
    code = re.sub(r"/\*.*?\*/|\[\w+\]", "", headers, flags=re.S)
    body = re.search(rf"\{{([^{{}}]*)\}} {struct};", code)[1]
    return re.findall(r"(\w+)[,;]", re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", body))


def test_python(tmp_path):
    ours = {}
    for struct in _library.Struct.__subclasses__():
        assert [member for member, _ in struct._fields_] == members_in_c(struct.c_name)
        ours[f"sizeof({struct.c_name})"] = ctypes.sizeof(struct)
        for member, kind in struct._fields_:
            offset, size = member_in_c(struct.c_name, member)
            ours[offset] = getattr(struct, member).offset
            ours[size] = ctypes.sizeof(kind)
            is_double = f"_Generic((({struct.c_name} *)0)->{member}, double: 1, default: 0)"
            ours[is_double] = kind is ctypes.c_double
    for prefix, names in {
        "LAYOUT_": _library.LAYOUTS,
        "METHOD_": _library.METHODS,
        "LEAP_DAY_": _library.LEAP_DAYS,
        "EDGES_": _library.EDGES,
        "DATE_ORDER_": _library.DATE_ORDERS,
        "QUANTITY_": _library.QUANTITIES,
        "": _library.VALUE_TYPES,
    }.items():
        ours |= {f"SEAHEAT_{prefix}{name.upper()}": value for value, name in enumerate(names)}
    ours |= {f"SEAHEAT_{name.upper()}": value for name, value in _library.PARTS.items()}
    ours |= {f"SEAHEAT_{name.upper()}": value for value, name in enumerate(_library.PLACES)}
    for value, error in _errors.ERRORS.items():
        ours["SEAHEAT_ERROR_" + re.match("[A-Z][a-z]+", error.__name__)[0].upper()] = value
    assert len(ours) > 400
    assert in_c(tmp_path, ours) == ours


def test_fortran(tmp_path, build, fortran):
    module = (ROOT / "bindings/fortran/seaheat_c.f90").read_text()
    expressions = {name: name for name in re.findall(r"SEAHEAT_\w+", module)}
    declarations = ""
    for struct, body in re.findall(r"type, bind\(c\) :: (\w+)\n(.*?)end type", module, re.S):
        declarations += f"type({struct}), target :: a_{struct}\n"
        expressions[f"sizeof({struct})"] = f"c_sizeof(a_{struct})"
        members = re.findall(r"\w+", re.sub(r".*::|\(.*?\)", "", body))
        assert members == members_in_c(struct)
        for member in members:
            offset, size = member_in_c(struct, member)
            address = "transfer(c_loc({}), 0_c_intptr_t)".format
            expressions[offset] = f"{address(f'a_{struct}%{member}')} &\n- {address(f'a_{struct}')}"
            expressions[size] = f"c_sizeof(a_{struct}%{member})"
    lines = "".join(f"print *, {own}\n" for own in expressions.values())
    text = f"use seaheat_c\nimplicit none\n{declarations}{lines}end\n"
    values = output_of([fortran, "-I", build / "modules"], tmp_path / "layout.f90", text)
    assert len(values) > 300
    assert in_c(tmp_path, expressions) == dict(zip(expressions, values, strict=True))
