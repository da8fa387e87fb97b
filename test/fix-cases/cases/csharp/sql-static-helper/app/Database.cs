using Microsoft.Data.Sqlite;

public static class Database
{
    public static string Scalar(string sql)
    {
        using var connection = new SqliteConnection("Data Source=app.db");
        connection.Open();
        using var command = new SqliteCommand(sql, connection);
        return Convert.ToString(command.ExecuteScalar()) ?? "";
    }
}
