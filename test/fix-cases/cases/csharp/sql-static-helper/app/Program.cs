var app = WebApplication.Create(args);

app.MapGet("/by-name", (string name) => Database.Scalar("SELECT city FROM people WHERE name = '" + name + "'"));
app.MapGet("/by-id", (string id) => Database.Scalar(string.Format("SELECT name FROM people WHERE id = {0} AND id < 9", id)));
app.MapGet("/count", () => Database.Scalar("SELECT count(*) FROM people"));

app.Run();
