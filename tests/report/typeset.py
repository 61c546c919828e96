"""Drawings as pdflatex and Graphviz read them, and as images."""

from __future__ import annotations

import re
import struct
import unittest
import zlib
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

    def test_a_tuple_stays_with_its_matrix(self) -> None:
        transitions = "".join(
            f'<place ids="a{k}_1..a{k}_{k} b{k}"/><transition id="Z{k}" from="a{k}_1..a{k}_{k}" to="b{k}"/>'
            for k in range(2, 20)
        )
        (SCRATCH / "many.xml").write_text(f"<gn>{transitions}</gn>")
        gnrun("draw", "many.xml", "-o", "many.tex", "--definitions")
        pages = typeset("many").split("Completed box being shipped out")[1:]
        self.assertGreater(len(pages), 3)
        # Each tuple opens with an angle bracket, and each matrix has one rule across it.
        tuples = [len(re.findall(r"^\.+\\OMS/cmsy/m/n/10 h$", page, re.MULTILINE)) for page in pages]
        matrices = [len(re.findall(r"^\.+\\rule\(0\.4\+0\.0\)x", page, re.MULTILINE)) for page in pages]
        self.assertEqual(tuples, matrices)
        self.assertEqual(sum(tuples), 18)

    def test_names_stay_text_in_graphviz(self) -> None:
        gnrun("draw", HOSTILE, "-o", "hostile.dot")
        picture = ElementTree.fromstring(run("dot", "-Tsvg", "hostile.dot"))
        texts = ["".join(group.itertext()).replace("\n", "") for group in picture.iterfind(".//{*}g[@class='node']")]
        for text in "p0</script><!--", "p150% & a_b_c #1 $x ^~", "p2Изход α_1 中", "p3}\\input{nowhere}\\N\"'", "p4l3":  # noqa: RUF001
            self.assertIn(text, texts)
        self.assertEqual(len(picture.findall(".//{*}g[@class='edge']")), 7)


class Images(unittest.TestCase):
    def test_a_png_is_the_svg_at_its_resolution(self) -> None:
        svg = ElementTree.fromstring(gnrun("draw", HOSTILE))
        gnrun("draw", HOSTILE, "-o", "net.png", "--dpi", "192")
        png, chunks, at = (SCRATCH / "net.png").read_bytes(), dict[bytes, bytes](), 8
        while at < len(png):
            size, name = struct.unpack_from(">I4s", png, at)
            data, check = struct.unpack_from(f">{size}sI", png, at + 8)
            self.assertEqual(zlib.crc32(name + data), check)
            chunks[name] = chunks.get(name, b"") + data
            at += size + 12
        self.assertEqual(
            struct.unpack_from(">II", chunks[b"IHDR"]), tuple(2 * int(svg.attrib[side]) for side in ("width", "height"))
        )
        self.assertEqual(struct.unpack(">IIB", chunks[b"pHYs"]), (7559, 7559, 1))
        self.assertGreater(len(set(zlib.decompress(chunks[b"IDAT"]))), 100)  # The greys of smoothed lines.

    def test_an_article_takes_both_at_one_size(self) -> None:
        for name in "both.png", "both.pdf":
            gnrun("draw", EXAMPLES / "bank.xml", "-o", name)
        (SCRATCH / "images.tex").write_text(
            r"\documentclass{article}\usepackage{graphicx}\begin{document}"
            r"\includegraphics{both.png}\par\includegraphics{both.pdf}\end{document}"
        )
        png, pdf = re.findall(r"Requested size: ([\d.]+)pt", typeset("images"))
        self.assertAlmostEqual(float(png), float(pdf), delta=1)

    def test_they_replace_only_drawings(self) -> None:
        (SCRATCH / "article.tex").write_text(r"\documentclass{article}\begin{document}Mine\end{document}")
        typeset("article")
        (SCRATCH / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n and so on")
        for mine, drawing in ("article.pdf", "again.pdf"), ("photo.png", "again.png"):
            gnrun("draw", HOSTILE, "-o", drawing)
            gnrun("draw", HOSTILE, "-o", drawing)
            with self.assertRaisesRegex(AssertionError, "is not a drawing that gnet wrote"):
                gnrun("draw", HOSTILE, "-o", mine)


if __name__ == "__main__":
    unittest.main()
