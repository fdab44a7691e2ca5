"""`ernie-drop demo`: a Gradio page, which also serves as a Hub Space."""

import argparse
import os
from functools import partial
from html import escape
from importlib.util import find_spec
from typing import Any

from modeling_ernie.limits import InputError

from .demo_examples import EXAMPLES
from .highlight import marked_html
from .loading import load_pipeline

_CANDIDATES = 5
_INTRODUCTION = """# Ernie
Ask about the numbers, dates and names in an English passage. A small network points at the evidence, and
Python does the arithmetic. It makes mistakes, so check the working."""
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

    def answer(question: str, context: str) -> str:
        return render_answer(qa, question, context)

    with gr.Blocks(title="Ernie", analytics_enabled=False) as page:
        gr.Markdown(_INTRODUCTION)
        with gr.Row():
            with gr.Column():
                context = gr.Textbox(EXAMPLES[0][1], label="Passage", lines=6, max_lines=16)
                question = gr.Textbox(EXAMPLES[0][0], label="Question", max_lines=1)
                button = gr.Button("Answer", variant="primary")
            with gr.Column():
                result = gr.HTML(answer(*EXAMPLES[0]), elem_id="result", container=True, padding=True)
        gr.on([button.click, question.submit], answer, [question, context], result, api_name="answer")
        gr.Examples(
            [list(example) for example in EXAMPLES],
            [question, context],
            result,
            answer,
            example_labels=[text for text, _ in EXAMPLES],
            run_on_click=True,
            cache_examples=False,
        )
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
        max_file_size=0,
        quiet=True,
        prevent_thread_lock=True,
    )
    print(f"Ernie is at {page.local_url} (Ctrl-C stops it)", flush=True)
    return page


def render_answer(qa: Any, question: str, context: str) -> str:
    try:
        best, *others = qa(question=question, context=context, top_k=_CANDIDATES)
    except InputError as error:
        problem = escape(error.reason.replace("the context", "the passage"))
        return f'<div class="ernie"><p role="alert">Cannot answer: {problem}.</p></div>'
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
<h3>Evidence</h3><p class="passage">{marked_html(context, best["evidence"], "context")}</p>
{candidates}</div>"""


def _shown(answer: dict[str, Any]) -> str:
    return escape(answer["display"]) or "No answer"
