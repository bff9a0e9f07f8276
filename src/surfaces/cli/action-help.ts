import { type Command, Option } from 'commander';
import { catalog } from '../../actions/catalog.ts';
import { commonInput, type Parameter, parametersOf, typeName } from '../../core/parameters.ts';
import { flagOf } from './action-arguments.ts';

function optionOf({ name, required, schema }: Parameter): Option {
  const value = schema.type === 'boolean' ? '[true|false]' : `<${typeName(schema)}>`;
  const notes = [
    schema.description,
    required && '(required)',
    schema.type === 'array' && '(JSON, or repeat the flag)',
    schema.default !== undefined && `(default: ${JSON.stringify(schema.default)})`,
  ];
  // Commander would take the bars in a list of choices for separators between flags.
  const option = new Option(`${flagOf(name)} <value>`, notes.filter(Boolean).join(' '));
  option.flags = `${flagOf(name)} ${value}`;
  return option;
}

/** The catalog's commands, for their help. Running one does not come through here: see `main.ts`. */
export function addActionHelp(program: Command): void {
  for (const group of catalog) {
    const parent = program.command(group.name).summary(group.title).description(group.description);
    parent.helpGroup('Actions, as GROUP ACTION --param value:');
    for (const action of group.actions) {
      const command = parent.command(action.name).description(action.description);
      for (const parameter of [action.input, commonInput].flatMap(parametersOf))
        command.addOption(optionOf(parameter));
      command
        .option('--json', 'Print the data as JSON')
        .option('--save-image <file>', 'Where to save a picture');
    }
  }
}
