// Hubs as teams write them. The bot says what the question tells it to.
using System.Diagnostics;
using System.Text.RegularExpressions;
using Microsoft.AspNetCore.Http.Connections;
using Microsoft.AspNetCore.SignalR;

ActivitySource.AddActivityListener(new ActivityListener
{
    ShouldListenTo = _ => true,
    Sample = (ref ActivityCreationOptions<ActivityContext> _) => ActivitySamplingResult.AllData,
});
var builder = WebApplication.CreateBuilder(args);
builder.Logging.ClearProviders();
builder.Services.AddSignalR();
var app = builder.Build();

app.Use(async (context, next) =>
{
    var request = context.Request;
    var token = request.Path.Value!.EndsWith("/negotiate")
        ? request.Headers.Authorization.ToString().Replace("Bearer ", "")
        : request.Query["access_token"].ToString();
    if (request.Path.StartsWithSegments("/secure") && token != "t0ken-9f8e7d6c") context.Response.StatusCode = 401;
    else await next();
});
app.MapGet("/", () => "up");
app.MapPost("/front/negotiate", (HttpRequest request) => new { url = $"http://{request.Host}/secure", accessToken = "t0ken-9f8e7d6c" });
app.MapHub<ChatHub>("/chat");
app.MapHub<ChatHub>("/secure");
app.MapHub<GreetingHub>("/greeting");
app.MapHub<ChatHub>("/polling", options => options.Transports = HttpTransportType.LongPolling);
app.Run();

public class ChatHub(IHubContext<ChatHub> hub) : Hub
{
    public async Task SendMessage(string text)
    {
        await foreach (var word in Words(text)) await Clients.Caller.SendAsync("ReceiveMessage", new Piece(word, false));
        await Clients.Caller.SendAsync("ReceiveMessage", new Piece("", true));
    }

    public IAsyncEnumerable<string> StreamMessage(string text) => Words(text);

    public async Task<string> Answer(string text) => string.Concat(await Words(text).ToListAsync());

    public string Trace(string text) => $"{Activity.Current?.TraceId}";

    public Task Join(string room) => Groups.AddToGroupAsync(Context.ConnectionId, room);

    // Returns at once, and leaves the reply to a worker.
    public void Post(Posting posting)
    {
        var room = hub.Clients.Group(posting.Room);
        _ = Task.Run(async () =>
        {
            await Task.Delay(200);
            foreach (var word in Split(posting.Message)) await room.SendAsync("OnToken", "bot", word);
            await room.SendAsync("OnFinished");
        });
    }

    async IAsyncEnumerable<string> Words(string question)
    {
        var earlier = Context.Items.TryGetValue("last", out var last) ? (string)last! : "nothing";
        Context.Items["last"] = question;
        foreach (var word in Split(question == "again" ? earlier : question))
        {
            switch (word.Trim())
            {
                case "THROW": throw new InvalidOperationException();
                case "REFUSE": throw new HubException("The model is overloaded.");
                case "ABORT": await Task.Delay(100); Context.Abort(); await Task.Delay(1000); yield break;
                case "PAUSE": await Task.Delay(TimeSpan.FromSeconds(50)); continue;
            }
            yield return word;
        }
    }

    static IEnumerable<string> Split(string text) => Regex.Matches(text, @"\S+\s*").Select(match => match.Value);
}

public class GreetingHub(IHubContext<ChatHub> hub) : ChatHub(hub)
{
    public override async Task OnConnectedAsync()
    {
        await Task.Delay(300);
        await Clients.Caller.SendAsync("ReceiveMessage", new Piece("Welcome!", true));
    }
}

public record Piece(string Text, bool IsComplete);

public record Posting(string Room, string Message);
