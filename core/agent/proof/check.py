"""The proof check: a model's prose is shown sentence by sentence, where it is borne out."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from ...briefing import Finding, Reference
from ...law.citation import Citation, find_citations
from ...law.library import Library
from ...text.sentences import printed_sentences
from ...text.tokens import plain
from .evidence import ID, Evidence, Ledger
from .figures import CODE, LABEL, Figures, find_figures, without_citations
from .quotations import QUOTED, is_quoted_from, words_of
from .support import is_supported, states_a_rule
from .verdicts import contradicts, has_verdict

MAX_PROSE = 12_000
MAX_SENTENCE = 1_200  # A model stuck in a loop writes one without end.
TERM_WORDS = 3  # in quotation marks, this few words name a thing and do not quote a rule

# A reason never repeats what was withheld, since it is shown.
UNKNOWN_EVIDENCE = "it cites evidence that no tool returned"
FALSE_QUOTATION = "it has a quotation that is not in the official text"
FALSE_SECTION = "it names a section that the evidence does not bear out"
REMOVED_LAW = "it treats removed law as current"
FALSE_FIGURE = "it gives a figure that is not from a tool, a cited passage or you"
FALSE_NAME = "it gives a code or web address that is not in the evidence"
CONTRADICTION = "it goes against the computed result"
UNSUPPORTED = "it makes a claim that the evidence does not support"
TOO_LONG = "the text ran past the length limit"

MARKER = re.compile(rf" ?[\[(]{ID.pattern}(?:[,;] ?{ID.pattern})*[\])]| ?\b{ID.pattern}")
WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S*\w|\b[\w-]{1,63}\.(?:com|org|net|gov|io)\b")
AS_HISTORY = re.compile(
    r"(?<!not )(?<!not been )(?<!never )\b(?:removed|rescinded|repealed|revoked|superseded|"
    r"withdrawn|replaced|former(?:ly)?|no longer|not in force)\b",
    re.I,
)
STATED_AS_LAW = re.compile(
    r"\b(?:up to|at (?:least|most)|(?:m(?:ay|ust)|can) be|(?:more|less|fewer) than|allows?|"
    r"requires?|(?:limit|cap|m(?:in|ax)imum)(?: \w+){0,3}) \$?$",
    re.I,
)


@dataclass
class Proof:
    paragraphs: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)  # a reason for each sentence
    cited: list[Evidence] = field(default_factory=list)  # by the sentences that passed
    opening_stands: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def references(self) -> list[Reference]:
        return [reference for entry in self.cited for reference in entry.references]


class _Withheld(Exception):
    pass


def check_prose(prose: str, ledger: Ledger, library: Library, *, answers: bool = True) -> Proof:
    """Prose that asks or declines, and so `answers` nothing, needs support only for a rule."""
    proof, checker = Proof(), _Checker(ledger, library, answers)
    if len(prose) > MAX_PROSE:
        prose = prose[:MAX_PROSE].rpartition("\n")[0]
        proof.withheld.append(TOO_LONG)
    for paragraph in re.split(r"\n\s*\n", plain(prose)):
        lines = []
        for bullet, line in _lines(paragraph):
            kept = []
            for sentence in _sentences(line):
                try:
                    text, cited = checker.check(sentence, nearby=ID.findall(paragraph))
                except _Withheld as reason:
                    proof.withheld.append(str(reason))
                    continue
                if text:
                    kept.append(text)
                    proof.cited += [entry for entry in cited if entry not in proof.cited]
                    proof.opening_stands |= not proof.withheld
            if kept:
                lines.append(bullet + " ".join(kept))
        if lines:
            proof.paragraphs.append("\n".join(lines))
    return proof


def _lines(paragraph: str) -> list[tuple[str, str]]:
    """List items and running text, without Markdown, which a card would show as typed."""
    lines: list[tuple[str, str]] = []
    for line in paragraph.splitlines():
        line = " ".join(re.sub(r"\*\*|`|^#+ ", "", line).split())
        line = re.sub(r"^> ?[\"“]?(.*?)[\"”]?$", r"“\1”", line)
        if item := re.match(r"(?:[-*•]|\d\d?[.)]) (.*)", line):
            lines.append(("- ", item[1]))
        elif lines and not lines[-1][0]:
            lines[-1] = ("", f"{lines[-1][1]} {line}")
        else:
            lines.append(("", line))
    return lines


def _sentences(line: str) -> list[str]:
    whole = [match.span() for match in QUOTED.finditer(line)]
    whole += [(mention.start, mention.end) for mention in find_citations(line)]
    # Read as closing brackets, the ids after a full stop stay with the sentence before them.
    masked = MARKER.sub(lambda marker: ")" * len(marker[0]), line)
    ends = [sentence.end for sentence in printed_sentences(masked)][:-1]
    cuts = [cut for cut in ends if not any(start < cut < end for start, end in whole)]
    return [line[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(line)], strict=True)]


class _Checker:
    def __init__(self, ledger: Ledger, library: Library, answers: bool) -> None:
        self.ledger, self.library, self.answers = ledger, library, answers
        self.user_figures = Figures(*ledger.user_words)
        self.site_figures = Figures(*ledger.site)
        entries = ledger.entries.values()
        ids = [reference.id for entry in entries for reference in entry.references]
        self.shown = plain("\n".join([*ids, *(text for e in entries for text in e.texts)]))
        self.said = plain("\n".join([*ledger.user_words, *ledger.site]))

    @cached_property
    def sections(self) -> set[Citation]:
        return {m.citation for line in self.shown.splitlines() for m in find_citations(line)}

    @cached_property
    def codes(self) -> set[str]:
        return {_code(code) for code in CODE.findall(f"{self.shown}\n{self.said}")}

    def check(self, sentence: str, nearby: list[str]) -> tuple[str, list[Evidence]]:
        """The sentence as it may be shown, and what it rests on."""
        if len(sentence) > MAX_SENTENCE:
            raise _Withheld(TOO_LONG)
        entries, own = self.ledger.entries, ID.findall(sentence)
        if any(key not in entries for key in own):
            raise _Withheld(UNKNOWN_EVIDENCE)
        cited = [entries[key] for key in dict.fromkeys(own or nearby) if key in entries]
        text = MARKER.sub("", sentence).strip()
        if not any(character.isalnum() for character in text):
            return "", []
        named = self._sections(text)
        text, quoted = self._quotations(text, named, cited if own else [])
        cited = [*quoted, *cited]
        relied_on = [entry.references[0] for entry in cited if entry.references]
        all_removed = relied_on and all(each.status == "removed" for each in relied_on)
        quotes_removed = any(entry.references[0].status == "removed" for entry in quoted)
        if (all_removed or quotes_removed) and not AS_HISTORY.search(text):
            raise _Withheld(REMOVED_LAW)
        computed = [entry for entry in self.ledger.results if _is_computed(entry)]
        sources = [*self.ledger.results, *self.ledger.with_passages([*cited, *computed])]
        self._names(text)
        self._figures(text, sources)
        if any(contradicts(text, finding) for finding in self._verdicts(text, cited)):
            raise _Withheld(CONTRADICTION)
        if self.answers or states_a_rule(text):
            texts = [each for entry in sources for each in entry.texts]
            if not is_supported(text, texts, self.said, cited=bool(cited)):
                raise _Withheld(UNSUPPORTED)
        return text, cited

    def _sections(self, text: str) -> list[Citation]:
        """Those named outside quotations. One inside is the source's own cross-reference."""
        statuses = {
            m.citation: self.library.resolve(m.citation).status for m in find_citations(text)
        }
        if "removed" in statuses.values() and not AS_HISTORY.search(text):
            raise _Withheld(REMOVED_LAW)
        text = QUOTED.sub(lambda m: m[0] if len(words_of(m[0])) <= TERM_WORDS else "“”", text)
        named = [mention.citation for mention in find_citations(text)]
        for citation in named:
            status = statuses.get(citation, "unknown")
            if status == "removed":
                continue
            given = any(citation.contains(section) for section in self.sections)
            # A paragraph of a section that was given must be one that the library can show.
            within = any(section.contains(citation) for section in self.sections)
            if status == "unknown" or not (
                given or (within and self.library.passages(str(citation)))
            ):
                raise _Withheld(FALSE_SECTION)
        for number in LABEL.findall(without_citations(text)):
            labelled = number in LABEL.findall(self.shown)
            inside = re.compile(rf"(?<![\w.(-]){re.escape(number)}(?!\w)")
            if not labelled and not any(inside.search(str(each), 2) for each in self.sections):
                raise _Withheld(FALSE_SECTION)
        return named

    def _quotations(
        self, text: str, named: list[Citation], cited: list[Evidence]
    ) -> tuple[str, list[Evidence]]:
        if re.search(r'["“”«»]', QUOTED.sub("", text)):
            raise _Withheld(FALSE_QUOTATION)
        quoted = []
        for match in QUOTED.finditer(text):
            words = match[0][1:-1]
            passages = self.ledger.with_passages(cited or self.ledger.results)
            if source := next((e for e in passages if self._says(e, words, named)), None):
                quoted.append(source)
            elif len(words_of(words)) <= TERM_WORDS and is_quoted_from(
                words, f"{self.shown}\n{self.said}"
            ):
                text = text.replace(match[0], words)
            else:
                raise _Withheld(FALSE_QUOTATION)
        return text, quoted

    def _says(self, entry: Evidence, words: str, credited: list[Citation]) -> bool:
        if entry.finding or (reference := entry.references[0]).kind != "quotation":
            return False
        source = Citation.parse(reference.id)
        if not credited:
            return is_quoted_from(words, reference.excerpt)
        for citation in credited:
            if source and citation.contains(source) and is_quoted_from(words, reference.excerpt):
                return True
            if source and source.contains(citation):
                official = " ".join(p.text for p in self.library.passages(str(citation)))
                if is_quoted_from(words, official):
                    return True
        return False

    def _names(self, text: str) -> None:
        bare = LABEL.sub("", without_citations(text))
        if any(_code(code) not in self.codes for code in CODE.findall(bare)):
            raise _Withheld(FALSE_NAME)
        if WEB_ADDRESS.search(text):  # Links come from citations, which code builds.
            raise _Withheld(FALSE_NAME)

    def _figures(self, text: str, sources: list[Evidence]) -> None:
        for figure in find_figures(text):
            if figure.vague or any(figure in entry.figures for entry in sources):
                continue
            # "Can my fence be 9 feet?" does not make 9 feet the limit.
            given = figure in self.user_figures or figure in self.site_figures
            if not given or STATED_AS_LAW.search(text[: figure.start]):
                raise _Withheld(FALSE_FIGURE)

    def _verdicts(self, text: str, cited: list[Evidence]) -> list[Finding]:
        """Of two results of one kind, the one the sentence names or cites; failing that, both."""
        findings = [entry.finding for entry in self.ledger.results if entry.finding]

        def nearness(finding: Finding) -> tuple[int, bool]:
            names = [finding.result.get(key) for key in ("use", "use_name", "district", "address")]
            hits = sum(isinstance(name, str) and name.lower() in text.lower() for name in names)
            return hits, any(entry.finding is finding for entry in cited)

        def kind(finding: Finding) -> list[bool]:
            return [
                key in finding.result for key in ("use_status", "min_spaces", "value", "pathway")
            ]

        return [
            finding
            for finding in findings
            if nearness(finding) == max(nearness(f) for f in findings if kind(f) == kind(finding))
        ]


def _is_computed(entry: Evidence) -> bool:
    """What a computed result rests on is always among the answer's citations."""
    return entry.finding is not None and has_verdict(entry.finding)


def _code(code: str) -> str:
    return code.replace("-", "").lower()
