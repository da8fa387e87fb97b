using Microsoft.Data.Sqlite;

var app = WebApplication.Create(args);

app.MapGet("/people", (string city) =>
{
    var sql = $"SELECT group_concat(name) FROM people WHERE city = '{city}'";
    city = city.ToUpperInvariant();
    using var connection = new SqliteConnection("Data Source=app.db");
    connection.Open();
    using var command = new SqliteCommand(sql, connection);
    return $"{city.Length}: {command.ExecuteScalar()}";
});

app.Run();
