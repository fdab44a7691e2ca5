"""The report's style sheet, and the script that filters its errors."""

STYLE = """
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --quiet: #5b6575;
  --line: #dde1e8; --accent: #2f62d0; --wrong: #b3261e; --right: #17703a; }
@media (prefers-color-scheme: dark) { :root { --page: #12161d; --card: #1b212b; --ink: #e6e9ef;
  --quiet: #9aa5b5; --line: #323b49; --accent: #7da6ff; --wrong: #ff9a91; --right: #74d69a; } }
* { box-sizing: border-box; }
body { max-width: 1080px; margin: 0 auto; padding: 20px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; }
h1, h3, dd, p { overflow-wrap: anywhere; }
h1 { margin: 0 0 14px; font-size: 26px; }
h2 { margin: 10px 0; font-size: 18px; }
h3 { margin: 0 0 6px; font-size: 16px; }
small, .quiet, dt, thead, output { color: var(--quiet); font-size: 13px; font-weight: normal; }
small { margin-left: 6px; }
.quiet { margin: 6px 0 0; }
section, article, .figures div { margin-bottom: 12px; padding: 12px 16px; background: var(--card);
  border: 1px solid var(--line); border-radius: 8px; }
section h2 { margin-top: 0; }
.note { padding: 8px 14px; border-left: 4px solid #e0a100; background: #e0a10022; }
.figures, .panels { display: flex; flex-wrap: wrap; gap: 0 12px; }
.figures div { flex: 1 1 130px; color: var(--quiet); }
.figures b { display: block; color: var(--ink); font-size: 28px; line-height: 1.2; }
.panels > * { flex: 1 1 380px; min-width: 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th { font-weight: normal; text-align: left; overflow-wrap: anywhere; }
td { padding: 2px 0 2px 12px; text-align: right; }
tbody tr { border-top: 1px solid var(--line); }
.bar { width: 28%; }
.bar i { display: block; height: 8px; border-radius: 4px; background: var(--accent); }
svg { display: block; max-width: 520px; }
svg text { fill: var(--quiet); font-size: 11px; text-anchor: middle; }
.grid { stroke: var(--line); }
.ideal { stroke: var(--quiet); stroke-dasharray: 4 4; }
polyline { fill: none; stroke: var(--accent); stroke-width: 2; }
circle { fill: var(--accent); }
#filters { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: center;
  padding: 8px 0 12px; background: var(--page); }
select, input, button { padding: 4px 8px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; }
dl { display: grid; grid-template-columns: 76px 1fr; align-items: baseline; margin: 0; }
dd { margin: 0; }
.wrong { color: var(--wrong); }
.right { color: var(--right); }
.passage { margin: 8px 0 0; padding-top: 8px; border-top: 1px solid var(--line); font-size: 14px;
  white-space: pre-wrap; }
mark { padding: 0 2px; border-radius: 3px; background: #ffe27a; color: #1c2330; }
"""

SCRIPT = """
const filters = document.getElementById("filters");
if (filters) {
  const PAGE = 50;
  const cards = [...document.querySelectorAll("article")];
  const texts = cards.map((card) => card.textContent.toLowerCase());
  const menus = [...filters.querySelectorAll("select")];
  const more = document.getElementById("more");
  let limit = PAGE;
  const update = () => {
    const words = filters.querySelector("input").value.toLowerCase().split(/\\s+/);
    let matches = 0;
    cards.forEach((card, index) => {
      const fits = menus.every((menu) => !menu.value || card.dataset[menu.name] === menu.value)
        && words.every((word) => texts[index].includes(word));
      card.hidden = !fits || ++matches > limit;
    });
    filters.querySelector("output").value = `${matches} of ${cards.length}`;
    more.hidden = matches <= limit;
  };
  filters.addEventListener("input", () => { limit = PAGE; update(); });
  more.addEventListener("click", () => { limit += PAGE; update(); });
  update();
}
"""
