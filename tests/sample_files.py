"""The files that documents/samples/make.sh wrote, and a pipeline whose answers are known."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "documents" / "samples"


def quoting(question, documents=None, top_k=1, **options):
    """Stands in for the pipeline: each word of the question that a document holds is evidence."""
    if isinstance(question, list):
        return [quoting(**example) for example in question]
    evidence = [
        {"text": word, "source": "context", "start": start, "end": start + len(word), "document": name}
        for word in question.split()
        for name, text in zip(documents.ids, documents.texts, strict=True)
        if (start := text.find(word)) >= 0
    ]
    result = {"answer": question, "spans": [question], "display": question, "type": "span", "score": 0.5}
    result |= {"operation": "span", "explanation": "quoted", "evidence": evidence}
    return [result] if top_k > 1 else result
