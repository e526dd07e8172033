// Tells VS Code how to start `venus debug`.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

// The setting, or else the command in the project's own .venv, or else the one on the PATH.
function command(folder) {
  const chosen = vscode.workspace.getConfiguration("venus", folder?.uri).get("command");
  if (chosen) return chosen.replaceAll("${workspaceFolder}", () => folder?.uri.fsPath ?? ".");
  const inside = process.platform === "win32" ? "Scripts/venus.exe" : "bin/venus";
  const own = folder && path.join(folder.uri.fsPath, ".venv", inside);
  return own && fs.existsSync(own) ? own : "venus";
}

// F5 with no launch.json plays the main scene.
function complete(folder, given) {
  const [first] = require("./package.json").contributes.debuggers[0].initialConfigurations;
  return { cwd: folder?.uri.fsPath, ...(given.type ? given : { ...first, ...given }) };
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("venus", { resolveDebugConfiguration: complete }),
    vscode.debug.registerDebugAdapterDescriptorFactory("venus", {
      createDebugAdapterDescriptor: ({ workspaceFolder: folder }) =>
        new vscode.DebugAdapterExecutable(command(folder), ["debug"], { cwd: folder?.uri.fsPath }),
    }),
  );
};
