// A live page hears its messages from the server. A still copy has them in it.

const stillMessages = JSON.parse($("messages").textContent), isLive = !stillMessages.length;
const asked = new URLSearchParams(location.search);
let socket = null;

function addressOf(path, problemName) {
  return `${path}?${new URLSearchParams({ token: asked.get("token"), ...problemName && { problem: problemName } })}`;
}

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function notify(text, ...actions) {
  $("notice").hidden = false;
  $("notice").replaceChildren(element("span", {}, text), ...actions, button("Dismiss", () => {}));
}

function hear(message) {
  if (message.revision != null && message.revision !== draft.revision) return;
  if (message.kind === "error" && message.revision != null) setVerdict("bad", "✗ No verdict", message.text);
  else if (message.kind === "error" || message.kind === "notice") notify(message.text);
  else (problemHears[message.kind] ?? workspaceHears[message.kind])(message);
}

$("notice").addEventListener("click", event => { $("notice").hidden ||= event.target.tagName === "BUTTON"; }, true);
stillMessages.forEach(hear);
if (isLive) {
  $("back").href = addressOf("/");
  socket = new WebSocket(`ws://${location.host}${addressOf("/socket", asked.get("problem"))}`);
  socket.onmessage = event => hear(JSON.parse(event.data));
  socket.onclose = () => {
    const isSaved = draft.saved === draft.revision;
    editor.readOnly = $("add").disabled = true;
    if (draft.file || table.scores.size || $("notice").hidden)
      notify(`The server has stopped. ${isSaved ? "Nothing is lost." : "Download the draft, since its last edit is not saved."} Start golf serve again, and open its new address.`);
  };
  window.addEventListener("beforeunload", event => draft.saved !== draft.revision && event.preventDefault());
}
