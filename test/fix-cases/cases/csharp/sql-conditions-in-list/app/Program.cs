using Microsoft.Data.Sqlite;

var app = WebApplication.Create(args);

app.MapGet("/people", (string? name, string? city) =>
{
    var conditions = new List<string> { "id < 9" };
    if (!string.IsNullOrWhiteSpace(name))
        conditions.Add($"name LIKE '{name}%'");
    if (city is not null)
        conditions.Add($"city = '{city}'");
    using var connection = new SqliteConnection("Data Source=app.db");
    connection.Open();
    using var command = connection.CreateCommand();
    command.CommandText = "SELECT group_concat(name) FROM people WHERE " + string.Join(" AND ", conditions);
    return $"{command.ExecuteScalar()}";
});

app.Run();
