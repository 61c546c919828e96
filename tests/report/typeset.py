"""Drawings as pdflatex and Graphviz read them."""

from __future__ import annotations

import re
import unittest
from xml.etree import ElementTree

from commands import EXAMPLES, HOSTILE, SCRATCH, gnrun, run


def typeset(name: str) -> str:
    """Gives the log, in which \\showoutput has listed every character on the pages."""
    run(
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        f"-jobname={name}",
        rf"\AtBeginDocument{{\showoutput}}\input{{{name}.tex}}",
    )
    return (SCRATCH / f"{name}.log").read_text(encoding="latin-1")


def characters(log: str, encoding: str) -> str:
    """Those set in one font encoding. TeX lists some as ^^ and their code."""
    listed = re.findall(rf"^\.+\\{encoding}/\S+ (\^\^[0-9a-f]{{2}}|.)$", log, re.MULTILINE)
    return "".join(chr(int(one[2:], 16)) if len(one) > 1 else one for one in listed)


class Typeset(unittest.TestCase):
    def test_a_drawing_is_one_page(self) -> None:
        gnrun("draw", EXAMPLES / "mpi/overlap.xml", "-o", "figure.tex")
        log = typeset("figure")
        self.assertIn("(1 page,", log)
        self.assertEqual(characters(log, "OT1").count("computation"), 4)
        self.assertNotIn("Overfull", log)

    def test_names_stay_text_in_latex(self) -> None:
        gnrun("draw", HOSTILE, "-o", "hostile.tex", "--definitions")
        log = typeset("hostile")
        self.assertNotIn("Missing character", log)
        for text in "/script", "50%&abc#1", "nowhere", "document", "[U+4E2D]":
            self.assertIn(text, characters(log, "OT1"))
        self.assertIn("Изход".encode("cp1251").decode("latin-1"), characters(log, "T2A"))

    def test_fragments_share_a_paper(self) -> None:
        for model in "assembly", "philosophers":
            gnrun("draw", EXAMPLES / f"{model}.xml", "-o", f"{model}.tex", "--definitions", "--fragment")
        (SCRATCH / "paper.tex").write_text(
            r"\documentclass[twocolumn]{article}\usepackage{amsmath,tikz}\begin{document}"
            "\\input{assembly}\n\n\\input{philosophers}\\end{document}"
        )
        self.assertNotIn(r"Overfull \hbox", typeset("paper"))

    def test_names_stay_text_in_graphviz(self) -> None:
        gnrun("draw", HOSTILE, "-o", "hostile.dot")
        picture = ElementTree.fromstring(run("dot", "-Tsvg", "hostile.dot"))
        texts = ["".join(group.itertext()).replace("\n", "") for group in picture.iterfind(".//{*}g[@class='node']")]
        for text in "p0</script><!--", "p150% & a_b_c #1 $x ^~", "p2Изход α_1 中", "p3}\\input{nowhere}\\N\"'", "p4l3":  # noqa: RUF001
            self.assertIn(text, texts)
        self.assertEqual(len(picture.findall(".//{*}g[@class='edge']")), 7)


if __name__ == "__main__":
    unittest.main()
