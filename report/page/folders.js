// The folders as a tree, which is open along the path to the chosen one. A folder's path ends in "/"; the root's is "".

const folderTrees = new Map();

// Each folder has its `children`, and the `files` that lie directly in it.
function folderTreeOf(items) {
  if (folderTrees.has(items)) return folderTrees.get(items);
  const root = {path: "", children: new Map(), files: []};
  for (const file of [...new Set(items.map(item => item.file))].sort()) {
    let folder = root;
    for (const slash of file.matchAll(/(?!^)\//g)) {
      const path = file.slice(0, slash.index + 1);
      if (!folder.children.has(path)) folder.children.set(path, {path, children: new Map(), files: []});
      folder = folder.children.get(path);
    }
    folder.files.push(file);
  }
  folderTrees.set(items, root);
  return root;
}

// A folder that holds nothing but one other shares its row.
const withOnlyChild = folder =>
  folder.children.size === 1 && !folder.files.length ? withOnlyChild([...folder.children.values()][0]) : folder;

const countIn = (folder, counts) =>
  [...folder.children.values()].reduce((sum, child) => sum + countIn(child, counts),
                                       folder.files.reduce((sum, file) => sum + (counts.get(file) ?? 0), 0));

function drawFolders(items, counts) {
  const chosen = filters.get("folder") ?? "", root = folderTreeOf(items), top = withOnlyChild(root);
  const drawFolder = (path, parent, depth, count, kind) => {
    const button = html(`button.folder${kind}${count ? "" : ".empty"}`,
                        html("span", path.slice(parent.length).replace(/\/$/, "") || "all"), html("small", number(count)));
    button.style.paddingLeft = `${8 + 12 * depth}px`;
    button.onclick = () => setFilter("folder", [path !== chosen ? path : depth && parent]);
    // The tree is one stop for Tab, and the arrows move within it.
    return fill(button, {name: "folder", value: path, title: path, "aria-pressed": path === chosen,
                         tabindex: path === chosen ? 0 : -1}, []);
  };
  const below = (parent, depth) => [...parent.children.values()].map(withOnlyChild).flatMap(folder => {
    const count = countIn(folder, counts), isOpen = chosen.startsWith(folder.path);
    if (!count && !isOpen) return [];
    return [drawFolder(folder.path, parent.path, depth, count, !folder.children.size ? "" : isOpen ? ".open" : ".closed"),
            ...isOpen ? below(folder, depth + 1) : []];
  });
  if (!top.children.size && !chosen) return [];
  const buttons = [drawFolder("", "", 0, countIn(root, counts), ""), ...below(top, 0)];
  // It may have been chosen in the other view, whose tree differs.
  if (!buttons.some(button => button.value === chosen))
    buttons.push(drawFolder(chosen, "", 0, [...counts].reduce((sum, [file, count]) => sum + count * file.startsWith(chosen), 0), ""));
  return buttons;
}
