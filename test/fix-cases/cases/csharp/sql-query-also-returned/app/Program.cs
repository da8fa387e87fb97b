using Microsoft.Data.Sqlite;

var app = WebApplication.Create(args);

app.MapGet("/explain", (string city) =>
{
    var sql = "SELECT count(*) FROM people WHERE city = '" + city + "'";
    using var connection = new SqliteConnection("Data Source=app.db");
    connection.Open();
    using var command = new SqliteCommand(sql, connection);
    return Results.Json(new { sql, count = command.ExecuteScalar() });
});

app.Run();
