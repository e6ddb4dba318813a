/** The table as it was read: its columns, its first and last rows, and what was left out. */

import { networkOnTable, reading as networkReading, tableFacts } from "../../state/network.js";
import { reading } from "../../state/tables.js";
import { scrollable } from "../../widgets/basics.jsx";

/** @import { Preview } from "../../types.js" */

/** @param {Preview["columns"][number]} props */
const Heading = ({ name, short, measure, role }) => (
  <th scope="col" class={role && "used"}>
    {role && role !== name && <span class="role">{role}</span>}
    <bdi>{name}</bdi>
    {short && (
      <small>
        as <var>{short}</var>
      </small>
    )}
    {measure && <small>{measure}</small>}
  </th>
);

/** @param {Preview} props */
function TablePreview({ summary, numbering, columns, rows, notes, remarks, leftOut }) {
  return (
    <figure class="table-preview">
      <figcaption>{summary}</figcaption>
      {remarks.map((remark) => (
        <p class="remark">{remark}</p>
      ))}
      <div class="grid" {...scrollable(summary)}>
        <table>
          <thead>
            <tr>
              <th scope="col">{numbering}</th>
              {columns.map(Heading)}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                <th scope="row">{row?.number ?? "⋮"}</th>
                {columns.map(({ role }, i) => (
                  <td class={role && "used"}>{row?.cells[i] ?? "⋮"}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {notes.map((note) => (
        <p class="aside">{note}</p>
      ))}
      {leftOut && leftOut.rows.length > 0 && (
        <div class="left-out">
          <p>{leftOut.title}</p>
          <ul>
            {leftOut.rows.map(({ place, text, reason }) => (
              <li>
                <b>{place}</b> {reason}
                {text && <code>{text}</code>}
              </li>
            ))}
          </ul>
        </div>
      )}
    </figure>
  );
}

/** @returns {Preview | undefined} */
function shownTable() {
  if (!networkOnTable.value) return reading.value?.preview;
  const facts = tableFacts.value.value;
  const remarks = networkReading.value?.remarks ?? [];
  return facts ? { ...facts.preview, notes: facts.sentences, remarks } : undefined;
}

export function Data() {
  const preview = shownTable();
  return preview ? <TablePreview {...preview} /> : <p class="absent">Reading the table…</p>;
}
