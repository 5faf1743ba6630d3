// Offers the scripted model's Unix socket on a loopback port, which it prints.
// It ends with its standard input, so it cannot outlive the test that started it.
const net = require("node:net");

const server = net.createServer({ noDelay: true }, (client) => {
  const model = net.connect(process.argv[1]);
  client.on("error", () => model.destroy());
  model.on("error", () => client.destroy());
  client.pipe(model).pipe(client);
});
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
process.stdin.on("end", () => process.exit()).resume();
