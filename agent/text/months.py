from agent.text.dates import is_month_or_day as is_month_or_day
