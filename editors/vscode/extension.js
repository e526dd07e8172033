// Tells VS Code how to start `venus debug`.
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");

// The setting, or else the command in the project's own .venv, or else the one on the PATH.
function command(folder) {
  const chosen = vscode.workspace.getConfiguration("venus", folder?.uri).get("command");
  if (chosen) return chosen.replaceAll("${workspaceFolder}", () => folder?.uri.fsPath ?? ".");
  const inside = process.platform === "win32" ? "Scripts/venus.exe" : "bin/venus";
  const own = folder && path.join(folder.uri.fsPath, ".venv", inside);
  return own && fs.existsSync(own) ? own : "venus";
}

// VS Code ends the session without a word if the command is missing.
async function adapter({ workspaceFolder: folder }) {
  const program = command(folder);
  const options = { cwd: folder?.uri.fsPath };
  await promisify(execFile)(program, ["--version"], options).catch(() => {
    throw new Error(`Cannot run "${program}". Install Venus in the project's .venv, or set venus.command to its path.`);
  });
  return new vscode.DebugAdapterExecutable(program, ["debug"], options);
}

// F5 with no launch.json plays the main scene.
function complete(folder, given) {
  const [first] = require("./package.json").contributes.debuggers[0].initialConfigurations;
  return { cwd: folder?.uri.fsPath, ...(given.type ? given : { ...first, ...given }) };
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("venus", { resolveDebugConfiguration: complete }),
    vscode.debug.registerDebugAdapterDescriptorFactory("venus", { createDebugAdapterDescriptor: adapter }),
  );
};
