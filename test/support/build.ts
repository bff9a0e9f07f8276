/** Tests run the built program, as users do. */
export default async function build() {
  await import('../../scripts/build.mjs');
}
