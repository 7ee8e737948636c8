"""Turn the LaTeX that arithmatex finds into MathML, which browsers draw with no script."""

import re
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor

from docs.support import log

ENVIRONMENTS = {"align*", "array", "bmatrix", "cases", "matrix", "pmatrix"}
BEFORE_A_SIGN = set("([,=≈<>≤≥×·")


def mathml(latex: str, display: str) -> str:
    """Return the MathML. Raise on what the converter would let through and draw wrongly."""
    latex = latex.replace("{aligned}", "{align*}")
    latex = latex.replace(r"\begin{vmatrix}", r"\left|\begin{matrix}")  # Or its bars stay short.
    latex = latex.replace(r"\end{vmatrix}", r"\end{matrix}\right|")
    if unknown := set(re.findall(r"\\begin\{(.*?)\}", latex)) - ENVIRONMENTS:
        raise ValueError(f"unknown environment {min(unknown)}")
    plain = re.sub(r"\\.", "", latex)
    if plain.count("{") != plain.count("}"):
        raise ValueError("unbalanced braces")
    math = convert_to_element(latex, display=display)
    for node in math.iter():  # The converter leaves entities, and escapes in \text, as typed.
        text = node.text or ""
        if left_over := re.search(r"\\[^_%$#&{}]\w*", text):
            raise ValueError(f"unknown command {left_over[0]}")
        if node.tag == "mfrac" and len(node) != 2:
            raise ValueError("a fraction needs a top and a bottom")
        node.text = unescape(re.sub(r"\\(.)", r"\1", text))
    for node in math.iter():
        _set_as_tex_does(node)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _set_as_tex_does(node: Element) -> None:
    """Correct the few symbols that a browser would set too tightly, too loosely or in italics."""
    text = node.text or ""
    if node.tag == "mi" and text in {"±", "sin", "cos", "tan", "log", "ln", "exp"}:
        node.tag = "mo"
    if node.tag == "mo" and text in {"/", "⋯", "…"}:
        node.attrib.update(lspace="0", rspace="0")
    elif node.tag == "mo" and text.isalpha():
        node.attrib.update(lspace="0.1em", rspace="0.1em")
    elif node.tag == "mi" and "Α" <= text <= "Ω":
        node.set("mathvariant", "normal")
    elif node.tag == "mo" and text in {"|", "‖"} and not node.attrib:
        node.attrib.update(stretchy="false", lspace="0", rspace="0")
    for left, right in pairwise(node):
        if right.text in {"−", "±"} and left.text in BEFORE_A_SIGN:
            right.set("form", "prefix")


class _Typesetter(Treeprocessor):
    def run(self, root: Element) -> None:
        for element in root.iterfind(".//*[@class='arithmatex']"):
            latex = unescape(element.text or "")
            try:
                markup = mathml(latex, "block" if element.tag == "div" else "inline")
            except Exception as error:  # The converter's errors have no common base.
                log.warning("Cannot typeset %s: %r", latex, error)
            else:
                element.text = self.md.htmlStash.store(markup)


class Maths(Extension):
    """The Markdown extension."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.treeprocessors.register(_Typesetter(md), "maths", priority=15)  # After inline maths.


makeExtension = Maths
