/** Makes the whole page the element's target for dropping and pasting. */

const demo = document.querySelector("viewfold-demo");

function forward(event: Event, data: DataTransfer | null): void {
  if (event.defaultPrevented || !data?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type !== "dragover") demo?.open(data);
}

addEventListener("paste", (event) => forward(event, event.clipboardData));
addEventListener("dragover", (event) => forward(event, event.dataTransfer));
addEventListener("drop", (event) => forward(event, event.dataTransfer));

export {};
