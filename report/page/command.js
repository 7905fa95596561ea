// The command that makes a repair, and where to run it.

const quoted = word => /^(?!=)[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
let wantsDiff = false;

function commandFor(finding) {
  const {options, paths, compiler_flags} = report.commands[finding.command];
  return ["warptidy", "fix", ...wantsDiff ? ["--diff"] : [], ...finding.fix === "unsafe" ? ["--unsafe"] : [],
          ...options, ...paths, ...compiler_flags.length ? ["--", ...compiler_flags] : []].map(quoted).join(" ");
}

function whereToRun() {
  if (!report.in_checkout) return ["in ", html("code", report.folder)];
  return report.folder ? ["in the checkout’s folder ", html("code", report.folder)] : "at the top of the checkout";
}

function drawCommand(finding) {
  const command = html("code.command", commandFor(finding)), copy = html("button.pill", "Copy");
  copy.onclick = async () => {
    // A page may be denied the clipboard.
    getSelection().selectAllChildren(command);
    copy.textContent = await navigator.clipboard?.writeText(command.textContent).then(() => "Copied", () => null) ?? "Selected";
  };
  const preview = Object.assign(html("input"), {type: "checkbox", checked: wantsDiff, onchange() {
    wantsDiff = preview.checked;
    command.textContent = commandFor(finding);
    copy.textContent = "Copy";
  }});
  return html("div.run", html("div.prompt", command, copy),
              html("p.where", "Run it ", whereToRun(), `. It also makes the other ${finding.fix === "safe" ? "safe" : "safe and unsafe"} ` +
                   "repairs in those paths."),
              html("label", preview, "Only print the patch"));
}
