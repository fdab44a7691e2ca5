"""`ernie-drop demo`: a Gradio page, which also serves as a Hub Space."""

import argparse
import os
from functools import lru_cache, partial
from html import escape
from importlib.util import find_spec
from typing import Any

from modeling_ernie.documents import load_documents
from modeling_ernie.limits import InputError

from .console import counted
from .demo_examples import EXAMPLES
from .excerpts import passage_html
from .highlight import marked_html
from .loading import load_pipeline
from .material import Library, by_document, citation

_CANDIDATES = 5
_MAX_UPLOAD = "100mb"
_UPLOADS_KEPT_SECONDS = 24 * 3600
_LIBRARIES_KEPT = 4
_INTRODUCTION = """# Ernie
Ask about the numbers, dates and names in an English passage, or in your files. A small network points at the
evidence, and Python does the arithmetic. It makes mistakes, so check the working."""
_STYLE = """
.ernie { overflow-wrap: anywhere; }
.ernie h3 { margin: 18px 0 4px; font-size: 13px; color: var(--block-title-text-color); }
.ernie h3:first-child { margin-top: 0; }
.ernie .answer { margin: 0; font-size: 32px; font-weight: 700; line-height: 1.25; }
.ernie .quiet { color: var(--block-title-text-color); }
.ernie .passage { white-space: pre-wrap; line-height: 1.7; }
.ernie mark { padding: 1px 3px; border-radius: 4px; background: #ffe27a; color: #1c2330 !important; }
.ernie table { width: 100%; margin: 0; }
.ernie table, .ernie tr, .ernie th, .ernie td { border: 0 !important; text-align: left; }
.ernie th, .ernie td { padding: 4px 12px 4px 0 !important; overflow-wrap: break-word; }
.ernie tbody tr { border-top: 1px solid var(--border-color-primary) !important; }
.ernie .source { margin: 10px 0 4px; font-weight: 600; }
.ernie .grid { margin: 6px 0; overflow-x: auto; }
.ernie .grid table { width: auto; }
.ernie .grid th, .ernie .grid td {
  padding: 4px 10px !important; border: 1px solid var(--border-color-primary) !important;
}
.ernie [role=alert] { color: var(--error-text-color); }
"""


def run(arguments: argparse.Namespace) -> int:
    serve(arguments.model, arguments.device, arguments.host, arguments.port, arguments.day_first)
    return 0


def serve(
    model: str | None = None,
    device: str | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    day_first: bool | None = None,
) -> None:
    """Serves the page until interrupted."""
    if find_spec("gradio") is None:
        raise ValueError("the demo needs Gradio; install the demo extra, or run: pip install gradio")
    launch(partial(load_pipeline(model, device), day_first=day_first), host, port).block_thread()


def launch(qa: Any, host: str = "127.0.0.1", port: int | None = None) -> Any:
    """Starts serving in the background, and returns the page: it has `local_url` and `close()`."""
    os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_RUN_HISTORY="False")
    import gradio as gr

    def answer(question: str, context: str, files: list[str] | None = None) -> str:
        return render_answer(qa, question, _read_uploads(tuple(files))[0] if files else context)

    def answer_example(question: str, context: str) -> str:
        return render_answer(qa, question, context)

    def take_uploads(files: list[str] | None) -> tuple[Any, str]:
        return gr.update(visible=not files), _read_uploads(tuple(files))[1] if files else ""

    with gr.Blocks(
        title="Ernie", analytics_enabled=False, delete_cache=(3600, _UPLOADS_KEPT_SECONDS)
    ) as page:
        gr.Markdown(_INTRODUCTION)
        with gr.Row():
            with gr.Column():
                context = gr.Textbox(EXAMPLES[0][1], label="Passage", lines=6, max_lines=16)
                files = gr.File(
                    label="Or files: PDF, docx, xlsx, CSV, HTML, .eml, text",
                    file_count="multiple",
                    height=150,
                )
                notes = gr.HTML(elem_id="notes", padding=False)
                question = gr.Textbox(EXAMPLES[0][0], label="Question", max_lines=1)
                button = gr.Button("Answer", variant="primary")
            with gr.Column():
                result = gr.HTML(answer(*EXAMPLES[0]), elem_id="result", container=True, padding=True)
        gr.on([button.click, question.submit], answer, [question, context, files], result, api_name="answer")
        files.change(take_uploads, files, [context, notes], api_visibility="private")
        examples = gr.Examples(
            [list(example) for example in EXAMPLES],
            [question, context],
            result,
            answer_example,
            example_labels=[text for text, _ in EXAMPLES],
            run_on_click=True,
            cache_examples=False,
        )
        examples.dataset.click(lambda: None, None, files, api_visibility="private")
    # System fonts, so that the page fetches none.
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    page.queue(max_size=32).launch(
        server_name=host,
        server_port=port,
        share=False,
        enable_monitoring=False,
        ssr_mode=False,
        theme=theme,
        css=_STYLE,
        footer_links=[],
        max_file_size=_MAX_UPLOAD,
        quiet=True,
        prevent_thread_lock=True,
    )
    print(f"Ernie is at {page.local_url} (Ctrl-C stops it)", flush=True)
    return page


@lru_cache(_LIBRARIES_KEPT)
def _read_uploads(paths: tuple[str, ...]) -> tuple[Library | None, str]:
    """The files, indexed, and HTML that says what was read. Gradio names each path by its content."""
    problems: list[str] = []
    try:
        loaded = load_documents(paths, encoding_flag=None)
        problems += loaded.problems
        library = Library(loaded) if loaded.documents else None
    except ValueError as error:
        library = None
        problems.append(str(error))
    read = counted(len(library.texts) if library else 0, "document")
    alerts = "".join(f'<p role="alert">{escape(problem)}</p>' for problem in problems)
    return library, f'<div class="ernie"><p class="quiet">Read {read}.</p>{alerts}</div>'


def render_answer(qa: Any, question: str, material: str | Library | None) -> str:
    if material is None:
        return _refusal("none of the files could be read")
    try:
        if isinstance(material, str):
            best, *others = qa(question=question, context=material, top_k=_CANDIDATES)
            evidence = passage_html(material, best["evidence"], whole=True)
        else:
            best, *others = material.cite(
                qa(question=question, documents=material.collection, top_k=_CANDIDATES)
            )
            evidence = "".join(
                f'<p class="source">{escape(citation(items))}</p>'
                + passage_html(material.texts[name], items, whole=False)
                for name, items in by_document(best["evidence"]).items()
            )
    except InputError as error:
        return _refusal(error.reason.replace("the context", "the passage"))
    rows = "".join(
        f"<tr><th>{_shown(other)}</th><td>{other['score']:.0%}</td><td>{escape(other['explanation'])}</td></tr>"
        for other in others
    )
    candidates = f"<h3>Other candidates</h3><table><tbody>{rows}</tbody></table>" if others else ""
    operation = escape(best["operation"].replace("_", " "))
    return f"""<div class="ernie">
<h3>{marked_html(question, best["evidence"], "question")}</h3>
<p class="answer">{_shown(best)}</p>
<p>{escape(best["explanation"])} <span class="quiet">· {operation} · score {best["score"]:.0%}</span></p>
{"<h3>Evidence</h3>" if evidence else ""}{evidence}
{candidates}</div>"""


def _refusal(reason: str) -> str:
    return f'<div class="ernie"><p role="alert">Cannot answer: {escape(reason)}.</p></div>'


def _shown(answer: dict[str, Any]) -> str:
    return escape(answer["display"]) or "No answer"
