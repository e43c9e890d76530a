#pragma once

#include <string_view>

namespace ilsvm::report {

inline constexpr std::string_view kStyleSheet = R"css(
* { box-sizing: border-box; }
html { scroll-padding-top: 56px; }
body { margin: 0; background: #f5f6f8; color: #1c2330; font: 15px/1.5 system-ui, sans-serif; }
nav { position: sticky; top: 0; z-index: 2; background: #fff; border-bottom: 1px solid #dde1e7; }
nav div, main { max-width: 1140px; margin: 0 auto; padding: 0 24px; }
nav div { display: flex; gap: 24px; overflow-x: auto; white-space: nowrap; line-height: 44px; }
nav a { color: #4b5565; text-decoration: none; }
nav a:first-child { color: #0072b2; font-weight: 700; }
nav a:hover { color: #0072b2; }
main { padding-bottom: 64px; }
section { display: flex; flex-wrap: wrap; gap: 16px; margin-top: 32px; }
section > * { flex: 1 1 100%; min-width: 0; margin: 0; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; line-height: 1.25; }
h2 { font-size: 21px; }
h3 { margin: 0; font-size: 15px; }
p { margin: 0; }
.prose p { max-width: 64em; }
.prose p + p { margin-top: 8px; }
.subtitle, figcaption p, dt { color: #566072; }
.notice { padding: 10px 16px; border-left: 4px solid #d55e00; border-radius: 4px; background: #fff3e8; }
dl { display: flex; flex-wrap: wrap; gap: 10px; }
dl div, figure, details { padding: 14px 18px; border: 1px solid #dde1e7; border-radius: 8px; background: #fff; }
dl div { display: flex; flex: 1 1 125px; flex-direction: column; min-width: min-content; padding: 12px 14px; }
dt { font-size: 13px; }
dd { margin: auto 0 0; white-space: nowrap; font-size: 22px; font-weight: 600; font-variant-numeric: tabular-nums; }
figure { display: flex; flex-direction: column; gap: 8px; }
figure.third { flex: 1 1 300px; }
figure.half { flex: 1 1 440px; }
figcaption p { font-size: 13px; }
figure > svg { align-self: center; max-width: 100%; height: auto; }
figure > code { margin-top: auto; color: #6b7485; font-size: 11px; }
.rows { overflow: auto; }
.many { max-height: 570px; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; text-align: right; overflow-wrap: normal; }
td { border-top: 1px solid #eceef2; vertical-align: top; white-space: nowrap; }
th { position: sticky; top: 0; background: #fff; box-shadow: inset 0 -1px #8b94a3; vertical-align: bottom; }
.text, .words { text-align: left; }
.words { white-space: normal; }
tbody tr:hover { background: #f0f6fb; }
summary { cursor: pointer; font-weight: 600; }
pre { margin: 8px 0 0; overflow-x: auto; font-size: 13px; }
@media print {
  body { background: #fff; }
  nav { display: none; }
  figure { break-inside: avoid; }
  .many { max-height: none; }
}
)css";

}  // namespace ilsvm::report
