"""Users' text as LaTeX source that prints as it was typed."""

from __future__ import annotations

import re

from harmonist.display.report import one_line

_GREEK = (
    "α alpha γ gamma δ delta ε varepsilon ζ zeta η eta ι iota κ kappa λ lambda μ mu ν nu ξ xi π pi "
    "ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi ψ psi ω omega Γ Gamma Δ Delta Θ Theta "
    "Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega "
)
_SYMBOLS = (
    "≫ gg ≻ succ ≥ geq ≤ leq ≠ neq → rightarrow ← leftarrow ↔ leftrightarrow ⇒ Rightarrow "
    "∅ emptyset ∞ infty ∝ propto ∧ wedge ∨ vee ∀ forall ∃ exists ∈ in ⟨ langle ⟩ rangle ‖ Vert"
)
_WORDS = (_GREEK + _SYMBOLS).split()
_ESCAPES = {
    **{
        sign: f"\\ensuremath{{\\{name}}}"
        for sign, name in zip(_WORDS[::2], _WORDS[1::2], strict=True)
    },
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: "{" + sign + "}" for sign in "[]"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "☞": r"\ding{43}",
    "✓": r"\ding{51}",
}
_TABLE = str.maketrans(_ESCAPES)


def escape(text: str) -> str:
    """Doubled signs are parted, or the font would join them into dashes and guillemets."""
    return re.sub(r"([-<>,])(?=\1)", r"\1\\kern0pt ", one_line(text).translate(_TABLE))
