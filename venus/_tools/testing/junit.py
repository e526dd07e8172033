"""Results as JUnit XML."""

import re
from collections.abc import Sequence
from itertools import groupby
from xml.etree import ElementTree

from venus._tools.testing.runner import Result

# Results have no control characters, so these are all that XML still cannot hold.
_FORBIDDEN = re.compile("[\ud800-\udfff\ufffe\uffff]")


def report(results: Sequence[Result]) -> bytes:
    """A suite for each file."""
    root = ElementTree.Element("testsuites", _totals("venus", results))
    for file, group in groupby(results, lambda result: result.file):
        cases = list(group)
        suite = ElementTree.SubElement(root, "testsuite", _totals(file, cases))
        for result in cases:
            place = {"classname": file, "name": result.name, "file": file, "line": str(result.line)}
            case = ElementTree.SubElement(suite, "testcase", place, time=f"{result.seconds:.3f}")
            if result.failures:
                failure = ElementTree.SubElement(case, "failure", message=result.failures[0].partition("\n")[0])
                failure.text = "\n".join(result.failures)
            if result.printed:
                ElementTree.SubElement(case, "system-out").text = result.printed
    ElementTree.indent(root)
    text = _FORBIDDEN.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()


def _totals(name: str, results: Sequence[Result]) -> dict[str, str]:
    return {
        "name": name,
        "tests": str(len(results)),
        "failures": str(sum(bool(result.failures) for result in results)),
        "errors": "0",
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
