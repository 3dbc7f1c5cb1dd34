const byId = (id) => document.getElementById(id);
const left = byId("left"), right = byId("right"), wipe = byId("wipe");

function showPictures() {
  byId("left-picture").src = pictures[left.value];
  byId("right-picture").src = pictures[right.value];
  byId("sameness").textContent = left.value === right.value ? "These two are the same bytes." : "These two differ.";
}

// Start on a pair that differs, if there is one.
const other = [...right.options].findIndex((option) => option.value !== left.value);
right.selectedIndex = other < 0 ? right.length - 1 : other;
left.onchange = right.onchange = showPictures;
byId("split").oninput = (event) => wipe.style.setProperty("--split", event.target.value + "%");
byId("difference").onchange = (event) => wipe.classList.toggle("difference", event.target.checked);
showPictures();
