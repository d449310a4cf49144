/** A struct type of the IR, from its members' types by name. */
export const struct = (name, members) => ({
  kind: 'struct',
  name,
  members: Object.entries(members).map(([member, type]) => ({ name: member, type })),
});
